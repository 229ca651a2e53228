package blockciphers.app;

import android.app.Activity;
import android.content.Context;
import android.content.Intent;
import android.graphics.Color;
import android.net.Uri;
import android.os.Bundle;
import android.view.View;
import android.webkit.MimeTypeMap;
import android.widget.Button;
import android.widget.LinearLayout.LayoutParams;
import android.widget.ProgressBar;
import android.widget.ScrollView;
import android.widget.TextView;
import java.util.Locale;

/** The two screens, above the running job's progress. It only shows what the models hold. */
public final class MainActivity extends Activity {
  /** What a document is being chosen for. */
  enum Request {
    INPUT,
    TOKEN,
    NEW_TOKEN,
    RESULT,
    LOG
  }

  /** It lasts as long as the process, so that a job outlives rotation. */
  static final class Models {
    private static Models shared;

    final Context context;
    final Worker worker = new Worker();
    final EncryptModel encrypt;
    final MeasureModel measure;
    boolean showsMeasure;

    /** Whether the picker is in front, which is not the user leaving. */
    boolean isPicking;

    /** A document that came back while a job was running, as after Android restarts the app. */
    Runnable waiting;

    private Models(Context context) {
      this.context = context;
      encrypt = new EncryptModel(context, worker);
      measure = new MeasureModel(context, worker);
    }

    static Models of(Context application) {
      if (shared == null || shared.context != application) {
        shared = new Models(application);
      }
      return shared;
    }
  }

  private Models models;
  private Tab[] tabs;
  private ScrollView encryptPane;
  private EncryptScreen encrypt;
  private MeasureScreen measure;
  private ProgressBar progress;
  private Button cancel;
  private TextView status;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    models = Models.of(getApplicationContext());
    encrypt = new EncryptScreen(this, models.encrypt);
    measure = new MeasureScreen(this, models.measure);
    encryptPane = new ScrollView(this);
    encryptPane.addView(encrypt);

    Column root = new Column(this);
    root.setPadding(root.pixels(12), root.pixels(8), root.pixels(12), root.pixels(8));
    tabs =
        new Tab[] {
          new Tab(this, "Encrypt a file", () -> switchTo(false)),
          new Tab(this, "Measure this phone", () -> switchTo(true))
        };
    progress = new ProgressBar(this, null, android.R.attr.progressBarStyleHorizontal);
    cancel = root.button("Cancel", models.worker::cancel);
    status = root.text();
    status.setMaxLines(6);
    status.setTextColor(Color.BLACK);
    root.row(tabs);
    for (View screen : new View[] {encryptPane, measure}) {
      root.addView(screen, new LayoutParams(LayoutParams.MATCH_PARENT, 0, 1));
    }
    root.row(status);
    root.row(progress, cancel);
    setContentView(root);
  }

  @Override
  protected void onStart() {
    super.onStart();
    models.worker.onChange = this::show;
    show();
  }

  @Override
  protected void onStop() {
    models.worker.onChange = null;
    if (!isChangingConfigurations()) {
      models.worker.leave();
      if (!models.isPicking) {
        models.encrypt.forget();
      }
    }
    super.onStop();
  }

  @Override
  protected void onDestroy() {
    if (isFinishing()) {
      models.isPicking = false;
      models.encrypt.forget();
      models.encrypt.setToken(null);
    }
    super.onDestroy();
  }

  void open(Request request) {
    ask(request, new Intent(Intent.ACTION_OPEN_DOCUMENT).setType("*/*"));
  }

  void create(Request request, String name) {
    // With its true type, a second photo.jpg becomes "photo (1).jpg", and not "photo.jpg (1)".
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    String type = MimeTypeMap.getSingleton().getMimeTypeFromExtension(extension);
    Intent intent = new Intent(Intent.ACTION_CREATE_DOCUMENT);
    intent.setType(type == null || !name.contains(".") ? "application/octet-stream" : type);
    ask(request, intent.putExtra(Intent.EXTRA_TITLE, name));
  }

  private void ask(Request request, Intent intent) {
    models.isPicking = true;
    startActivityForResult(intent.addCategory(Intent.CATEGORY_OPENABLE), request.ordinal());
  }

  @Override
  protected void onActivityResult(int request, int outcome, Intent data) {
    models.isPicking = false;
    if (outcome == RESULT_OK && data != null && data.getData() != null) {
      EncryptModel model = models.encrypt;
      models.waiting = () -> deliver(model, Request.values()[request], data.getData());
      show();
    }
  }

  private static void deliver(EncryptModel model, Request request, Uri uri) {
    switch (request) {
      case INPUT:
        model.chooseInput(uri);
        break;
      case TOKEN:
        model.chooseToken(uri);
        break;
      case NEW_TOKEN:
        model.makeToken(uri);
        break;
      case RESULT:
        model.saveResult(uri);
        break;
      default:
        model.exportLog(uri);
    }
  }

  private void switchTo(boolean showsMeasure) {
    models.showsMeasure = showsMeasure;
    models.worker.say(models.worker.isBusy ? models.worker.status : "");
  }

  private void show() {
    Worker worker = models.worker;
    if (models.waiting != null && !worker.isBusy) {
      Runnable next = models.waiting;
      models.waiting = null;
      next.run();
    }
    tabs[0].show(!models.showsMeasure);
    tabs[1].show(models.showsMeasure);
    encryptPane.setVisibility(models.showsMeasure ? View.GONE : View.VISIBLE);
    measure.setVisibility(models.showsMeasure ? View.VISIBLE : View.GONE);
    encrypt.show(worker.isBusy);
    measure.show(worker.isBusy);
    String nextStep = models.showsMeasure ? measure.nextStep() : encrypt.nextStep();
    status.setText(worker.status.isEmpty() && !worker.isBusy ? nextStep : worker.status);
    status.setKeepScreenOn(worker.isBusy);
    progress.setProgress(worker.percent);
    progress.setVisibility(worker.isBusy ? View.VISIBLE : View.GONE);
    cancel.setVisibility(worker.isBusy ? View.VISIBLE : View.GONE);
  }
}
