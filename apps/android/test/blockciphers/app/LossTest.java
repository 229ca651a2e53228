package blockciphers.app;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.content.Intent;
import android.webkit.MimeTypeMap;
import android.widget.EditText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.junit.Test;
import org.robolectric.Robolectric;

/** The app never writes over or deletes what it did not make, and leaves no plaintext behind. */
public class LossTest extends Screens {
  private byte[] read(String name) throws IOException {
    return Files.readAllBytes(file(name).toPath());
  }

  private void encrypt() throws Exception {
    pick("Choose a file", file("photos.tar"));
    type("word");
    run("Encrypt");
  }

  private void assertNoResult() {
    assertNull(showing("Save photos"));
    assertArrayEquals(new String[0], controller.get().getNoBackupFilesDir().list());
    assertFalse(new File(controller.get().getFilesDir(), "result").exists());
  }

  @Test
  public void aDocumentWithContentIsNeverWritten() throws Exception {
    pick("Make a token", file("token"));
    encrypt();
    byte[] token = read("token");
    Files.write(file("notes").toPath(), token);
    for (boolean hidesSize : new boolean[] {false, true}) {
      Documents.hidesSize = hidesSize;
      for (String button : new String[] {"Save photos.tar.enc", "Make a token", "Export the log"}) {
        for (String name : new String[] {"photos.tar", "token", "notes"}) {
          pick(button, file(name));
          assertArrayEquals(name.equals("photos.tar") ? data : token, read(name));
          assertNotNull(showing("Choose a new name"));
        }
      }
    }
    Documents.refusedModes = "r w wt";
    pick("Save photos.tar.enc", file("notes"));
    assertArrayEquals(token, read("notes"));

    Documents.refusedModes = "wt rwt";
    pick("Save photos.tar.enc", file("new"));
    assertNotNull(showing("Saved."));
    assertEquals(128 + data.length + 5 * 16, file("new").length());
  }

  @Test
  public void aProcessThatDiesBehindThePickerDeletesNothing() throws Exception {
    encrypt();
    for (String name : new String[] {"photos.tar", "new"}) {
      file(name).createNewFile();
      var shared = MainActivity.Models.class.getDeclaredField("shared");
      shared.setAccessible(true);
      shared.set(null, null);
      controller = Robolectric.buildActivity(MainActivity.class).setup();
      Intent answer = new Intent().setData(Documents.uri(file(name)));
      int request = MainActivity.Request.RESULT.ordinal();
      controller.get().onActivityResult(request, Activity.RESULT_OK, answer);
      settle();
      assertArrayEquals(data, read("photos.tar"));
      assertNoResult();
    }
    assertNotNull(showing("the result is gone. new is empty"));
  }

  @Test
  public void aCancelledSaveIsDeletedOrEmptiedOrNamed() throws Exception {
    encrypt();
    String[][] providers = {
      {"", "Cancelled."}, {"delete", "out is empty"}, {"delete wt", "holds only a part"}
    };
    for (String[] provider : providers) {
      Documents.refusedModes = provider[0];
      Documents.gate = new Semaphore(0);
      startPicking("Save photos.tar.enc", file("out"));
      tap("Cancel");
      Documents.gate.release(99);
      settle();
      assertNotNull(provider[1], showing(provider[1]));
      assertEquals(provider[0].isEmpty(), !file("out").exists());
      assertEquals(provider[0].contains("wt"), file("out").length() > 0);
    }
  }

  @Test
  public void changingAnInputWithdrawsTheResult() throws Exception {
    encrypt();
    for (int change = 0; change < 5; change++) {
      assertNotNull(showing("Save photos"));
      switch (change) {
        case 0 -> type("other");
        case 1 -> pick("Make a token", file("token"));
        case 2 -> run("Stop using the token");
        case 3 -> choose("Key size", 0);
        default -> pick("photos.tar", file("photos.tar"));
      }
      assertNoResult();
      run("Encrypt");
    }
    tap("Encrypt");
    type("typed meanwhile");
    settle();
    assertNoResult();
  }

  @Test
  public void neitherPlaintextNorPasswordOutlivesTheScreen() throws Exception {
    encrypt();
    pick("Save photos.tar.enc", file("photos.jpg.enc"));
    pick("photos.tar", file("photos.jpg.enc"));
    shadowOf(MimeTypeMap.getSingleton()).addExtensionMimeTypeMapping("jpg", "image/jpeg");
    run("Decrypt");
    assertEquals("image/jpeg", pick("Save photos.jpg", file("photos.jpg")).getType());
    run("Decrypt");
    controller.pause().stop().restart().resume();
    assertNoResult();
    assertNull(find(view -> view instanceof EditText text && text.length() > 0));
  }

  @Test
  public void aJobThatWasLeftLogsNoTime() throws Exception {
    pick("Choose a file", file("photos.tar"));
    type("word");
    Documents.gate = new Semaphore(0);
    tap("Encrypt");
    controller.pause().stop();
    Documents.gate.release(99);
    controller.restart().resume();
    settle();
    assertNotNull(showing("you left the app"));
    assertArrayEquals(new String[0], controller.get().getFilesDir().list());
    assertNoResult();
  }

  @Test
  public void aFileIsNotItsOwnToken() throws Exception {
    Files.write(file("small").toPath(), Arrays.copyOf(data, 500));
    pick("Choose a file", file("small"));
    pick("Choose a token", file("small"));
    assertNotNull(showing("its own token"));
    pick("small", file("photos.tar"));
    pick("Choose a token", file("small"));
    pick("photos.tar", file("small"));
    assertNotNull(showing("its own token"));
  }

  @Test
  public void anInputThatChangesIsAFailure() throws Exception {
    Documents.keepsChanging = true;
    encrypt();
    assertNotNull(showing("changed while"));
    assertNoResult();
  }
}
