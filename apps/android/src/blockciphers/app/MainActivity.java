package blockciphers.app;

import android.app.Activity;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout.LayoutParams;
import android.widget.ProgressBar;
import android.widget.ScrollView;
import android.widget.TextView;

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

  /** It lasts as long as the process, so that a job outlives rotation and the Back button. */
  static final class Models {
    private static Models shared;

    final Context context;
    final Worker worker = new Worker();
    final EncryptModel encrypt;
    final MeasureModel measure;
    boolean showsMeasure;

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
  private Button[] tabs;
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
        new Button[] {
          root.button("Encrypt a file", () -> switchTo(false)),
          root.button("Measure this phone", () -> switchTo(true))
        };
    progress = new ProgressBar(this, null, android.R.attr.progressBarStyleHorizontal);
    cancel = root.button("Cancel", models.worker::cancel);
    status = root.text();
    status.setMaxLines(6);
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
    super.onStop();
  }

  void open(Request request) {
    ask(request, new Intent(Intent.ACTION_OPEN_DOCUMENT).setType("*/*"));
  }

  void create(Request request, String name) {
    Intent intent = new Intent(Intent.ACTION_CREATE_DOCUMENT).setType("application/octet-stream");
    ask(request, intent.putExtra(Intent.EXTRA_TITLE, name));
  }

  private void ask(Request request, Intent intent) {
    startActivityForResult(intent.addCategory(Intent.CATEGORY_OPENABLE), request.ordinal());
  }

  @Override
  protected void onActivityResult(int request, int outcome, Intent data) {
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
    show();
  }

  private void show() {
    Worker worker = models.worker;
    if (models.waiting != null && !worker.isBusy) {
      Runnable next = models.waiting;
      models.waiting = null;
      next.run();
    }
    tabs[0].setAlpha(models.showsMeasure ? 0.5f : 1);
    tabs[1].setAlpha(models.showsMeasure ? 1 : 0.5f);
    encryptPane.setVisibility(models.showsMeasure ? View.GONE : View.VISIBLE);
    measure.setVisibility(models.showsMeasure ? View.VISIBLE : View.GONE);
    encrypt.show(worker.isBusy);
    measure.show(worker.isBusy);
    status.setText(worker.status);
    status.setKeepScreenOn(worker.isBusy);
    progress.setProgress(worker.percent);
    progress.setVisibility(worker.isBusy ? View.VISIBLE : View.GONE);
    cancel.setVisibility(worker.isBusy ? View.VISIBLE : View.GONE);
  }
}
