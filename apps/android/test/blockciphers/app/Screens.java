package blockciphers.app;

import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.os.Looper;
import android.view.View;
import android.view.ViewGroup;
import android.widget.EditText;
import android.widget.Spinner;
import android.widget.TextView;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;

/** Drives both screens by their widgets, over the real native libraries. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 34, qualifiers = "w360dp-h740dp-xhdpi")
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public abstract class Screens {
  /** Screenshots go here, and the files that {@code cargo xtask app} gives to costbench. */
  static final File EXCHANGE = new File(System.getProperty("exchange"));

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  final byte[] data = new byte[5_000_000];
  ActivityController<MainActivity> controller;

  @Before
  public void start() throws Exception {
    new Random(1).nextBytes(data);
    Documents.reset();
    Robolectric.setupContentProvider(Documents.class, Documents.AUTHORITY);
    controller = Robolectric.buildActivity(MainActivity.class).setup();
    settle();
    Files.write(file("photos.tar").toPath(), data);
  }

  File file(String name) {
    return new File(folder.getRoot(), name);
  }

  Worker worker() {
    return MainActivity.Models.of(RuntimeEnvironment.getApplication()).worker;
  }

  void settle() throws InterruptedException {
    do {
      Thread.yield();
      shadowOf(Looper.getMainLooper()).idle();
    } while (worker().isBusy);
  }

  static View find(View view, Predicate<View> isIt) {
    if (view.isShown() && isIt.test(view)) {
      return view;
    }
    for (int i = 0; view instanceof ViewGroup group && i < group.getChildCount(); i++) {
      View found = find(group.getChildAt(i), isIt);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  View find(Predicate<View> isIt) {
    return find(controller.get().getWindow().getDecorView(), isIt);
  }

  View showing(String words) {
    return find(view -> view instanceof TextView text && ("" + text.getText()).contains(words));
  }

  void tap(String title) {
    View button = find(view -> view instanceof TextView text && title.equals(text.getText()));
    assertTrue(title, button != null && button.isEnabled() && button.performClick());
  }

  /** Taps a button that opens the system's picker, and answers that. */
  Intent pick(String title, File document) throws Exception {
    Intent request = startPicking(title, document);
    settle();
    return request;
  }

  /** As on a phone, the picker stops the app, and makes the document only if there is none. */
  Intent startPicking(String title, File document) throws Exception {
    tap(title);
    Intent request = shadowOf(controller.get()).getNextStartedActivityForResult().intent;
    document.createNewFile();
    controller.pause().stop();
    Intent answer = new Intent().setData(Documents.uri(document));
    shadowOf(controller.get()).receiveResult(request, Activity.RESULT_OK, answer);
    controller.restart().resume();
    return request;
  }

  void run(String button) throws Exception {
    tap(button);
    settle();
  }

  void type(String password) {
    for (String label : new String[] {"Password", "Repeat it"}) {
      View field = find(view -> label.equals(view.getContentDescription()));
      ((EditText) field).setText(password);
    }
  }

  void choose(String spinner, int position) throws Exception {
    ((Spinner) find(view -> spinner.equals(view.getContentDescription()))).setSelection(position);
    settle();
  }

  void screenshot(String name) throws IOException {
    View root = controller.get().getWindow().getDecorView();
    Bitmap image = Bitmap.createBitmap(root.getWidth(), root.getHeight(), Bitmap.Config.ARGB_8888);
    root.draw(new Canvas(image));
    try (OutputStream output = new FileOutputStream(new File(EXCHANGE, name + ".png"))) {
      assertTrue(image.compress(Bitmap.CompressFormat.PNG, 100, output));
    }
  }
}
