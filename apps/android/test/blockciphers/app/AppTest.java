package blockciphers.app;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.AlertDialog;
import android.content.Intent;
import android.net.Uri;
import android.os.BatteryManager;
import android.os.Looper;
import android.webkit.WebView;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.concurrent.Semaphore;
import org.junit.Test;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowAlertDialog;

/** What the two screens are for. */
public class AppTest extends Screens {
  @Test
  public void aRoundTripThroughRotationAndAWrongPassword() throws Exception {
    assertNotNull(showing("256 bits: aes-256"));
    screenshot("start");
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
    assertNotNull(showing("Nothing to save"));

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
    Documents.gate = new Semaphore(0);
    tap("Encrypt");
    tap("Cancel");
    Documents.gate.release(99);
    settle();
    assertNotNull(showing("Cancelled."));
    assertArrayEquals(new String[0], controller.get().getFilesDir().list());
    assertArrayEquals(new String[0], controller.get().getNoBackupFilesDir().list());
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
    choose("What", 1);
    tap("Start");
    tap("Cancel");
    settle();
    assertNotNull(showing("interrupted"));
    assertNull(showing("Ctrl-C"));
    tap("Start");
    controller.pause().stop().restart().resume();
    settle();
    assertNotNull(showing("you left the app"));

    choose("What", 5);
    choose("Cores", 1);
    tap("Start");
    while (worker().isBusy && worker().percent < 20) {
      shadowOf(Looper.getMainLooper()).idle();
    }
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
