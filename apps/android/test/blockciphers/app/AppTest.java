package blockciphers.app;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.net.Uri;
import android.os.BatteryManager;
import android.os.Looper;
import android.view.View;
import android.view.ViewGroup;
import android.webkit.WebView;
import android.widget.EditText;
import android.widget.Spinner;
import android.widget.TextView;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadows.ShadowAlertDialog;

/** Both screens, driven by their widgets, over the real native libraries. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 34, qualifiers = "w360dp-h740dp-xhdpi")
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public class AppTest {
  /** Screenshots go here, and the files that {@code cargo xtask app} gives to costbench. */
  private static final File EXCHANGE = new File(System.getProperty("exchange"));

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final byte[] data = new byte[5_000_000];
  private ActivityController<MainActivity> controller;

  @Before
  public void start() throws Exception {
    new Random(1).nextBytes(data);
    Robolectric.setupContentProvider(Documents.class, Documents.AUTHORITY);
    controller = Robolectric.buildActivity(MainActivity.class).setup();
    settle();
    Files.write(file("photos.tar").toPath(), data);
  }

  private File file(String name) {
    return new File(folder.getRoot(), name);
  }

  private Worker worker() {
    return MainActivity.Models.of(RuntimeEnvironment.getApplication()).worker;
  }

  private void settle() throws InterruptedException {
    do {
      Thread.sleep(5);
      shadowOf(Looper.getMainLooper()).idle();
    } while (worker().isBusy);
  }

  private static View find(View view, Predicate<View> isIt) {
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

  private View find(Predicate<View> isIt) {
    return find(controller.get().getWindow().getDecorView(), isIt);
  }

  private View showing(String words) {
    return find(view -> view instanceof TextView text && ("" + text.getText()).contains(words));
  }

  private void tap(String title) {
    View button = find(view -> view instanceof TextView text && title.equals(text.getText()));
    assertTrue(title, button != null && button.isEnabled() && button.performClick());
  }

  /** Taps a button that opens the system's picker, and answers that. */
  private void pick(String title, File document) throws Exception {
    tap(title);
    Intent request = shadowOf(controller.get()).getNextStartedActivityForResult().intent;
    Intent answer = new Intent().setData(Documents.uri(document));
    shadowOf(controller.get()).receiveResult(request, Activity.RESULT_OK, answer);
    settle();
  }

  private void type(String password) {
    for (String hint : new String[] {"Password", "Again, to encrypt"}) {
      View field = find(view -> view instanceof EditText text && hint.equals("" + text.getHint()));
      ((EditText) field).setText(password);
    }
  }

  private void choose(String spinner, int position) throws Exception {
    ((Spinner) find(view -> spinner.equals(view.getContentDescription()))).setSelection(position);
    settle();
  }

  private void screenshot(String name) throws IOException {
    View root = controller.get().getWindow().getDecorView();
    Bitmap image = Bitmap.createBitmap(root.getWidth(), root.getHeight(), Bitmap.Config.ARGB_8888);
    root.draw(new Canvas(image));
    try (OutputStream output = new FileOutputStream(new File(EXCHANGE, name + ".png"))) {
      assertTrue(image.compress(Bitmap.CompressFormat.PNG, 100, output));
    }
  }

  @Test
  public void aRoundTripThroughRotationAndAWrongPassword() throws Exception {
    assertNotNull(showing("256-bit key: aes-256"));
    pick("Choose a file", file("photos.tar"));
    pick("Make a token", new File(EXCHANGE, "token"));
    type("caf\u00e9");
    tap("Encrypt");
    controller.recreate();
    settle();
    screenshot("encrypt");
    File encrypted = new File(EXCHANGE, "photos.tar.enc");
    pick("Save photos.tar.enc", encrypted);

    pick("photos.tar", encrypted);
    type("cafe");
    tap("Decrypt");
    settle();
    assertNotNull(showing("wrong password"));
    assertNull(showing("Save "));

    tap("Stop using the token");
    pick("Choose a token", file("photos.tar"));
    assertNotNull(showing("not a token"));
    pick("Choose a token", new File(EXCHANGE, "token"));
    type("cafe\u0301");
    tap("Decrypt");
    settle();
    pick("Save photos.tar", file("back"));
    assertArrayEquals(data, Files.readAllBytes(file("back").toPath()));
    assertNotNull(showing("decrypt 5,000,000 bytes with aes-256"));
    pick("Export the log", new File(EXCHANGE, "runs.jsonl"));
  }

  @Test
  public void aCancelledRunLeavesNothing() throws Exception {
    pick("Choose a file", file("photos.tar"));
    type("word");
    tap("Encrypt");
    tap("Cancel");
    settle();
    assertNotNull(showing("Cancelled."));
    assertArrayEquals(new String[0], controller.get().getFilesDir().list());
  }

  @Test
  public void aBrokenCipherIsMarkedAndNeedsAConfirmation() throws Exception {
    pick("Choose a file", file("photos.tar"));
    type("word");
    choose("Block size", 3);
    assertNotNull(showing("aes512-k512 (research)"));
    choose("Key size", 0);
    controller.recreate();
    settle();
    assertNotNull(showing("aes512-k128 (broken)"));
    tap("Encrypt");
    assertFalse(worker().isBusy);
    ShadowAlertDialog.getLatestAlertDialog().getButton(AlertDialog.BUTTON_POSITIVE).performClick();
    settle();
    assertNotNull(showing("bytes with aes512-k128"));
  }

  @Test
  @SuppressWarnings("deprecation")
  public void aMeasurementShowsItsReportAndSharesItsRecord() throws Exception {
    BatteryManager gauge = controller.get().getSystemService(BatteryManager.class);
    shadowOf(gauge).setIntProperty(BatteryManager.BATTERY_PROPERTY_CURRENT_NOW, -500_000);
    Intent unplugged = new Intent(Intent.ACTION_BATTERY_CHANGED).putExtra("plugged", 0);
    RuntimeEnvironment.getApplication().sendStickyBroadcast(unplugged.putExtra("voltage", 4000));
    tap("Measure this phone");
    choose("What to measure", 1);
    tap("Start");
    tap("Cancel");
    settle();
    assertNotNull(showing("interrupted"));

    choose("What to measure", 5);
    choose("Cores", 1);
    tap("Start");
    while (worker().isBusy && worker().percent < 20) {
      shadowOf(Looper.getMainLooper()).idle();
    }
    assertTrue(worker().isBusy);
    screenshot("measure");
    controller.recreate();
    settle();
    WebView page = (WebView) find(view -> view instanceof WebView);
    assertTrue(shadowOf(page).getLastLoadDataWithBaseURL().data.contains("SEED on smartphones"));

    tap("Share the record");
    Intent chooser = shadowOf(controller.get()).getNextStartedActivity();
    Intent send = chooser.getParcelableExtra(Intent.EXTRA_INTENT);
    Uri shared = send.getParcelableExtra(Intent.EXTRA_STREAM);
    try (InputStream record = controller.get().getContentResolver().openInputStream(shared)) {
      String json = new String(record.readAllBytes(), "UTF-8");
      assertTrue(json.contains("current_now: -500000"));
      Files.writeString(new File(EXCHANGE, "record.json").toPath(), json);
    }
    assertEquals(Intent.ACTION_SEND, send.getAction());
  }
}
