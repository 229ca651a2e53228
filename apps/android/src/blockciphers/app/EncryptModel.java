package blockciphers.app;

import android.content.ContentResolver;
import android.content.Context;
import android.database.Cursor;
import android.net.Uri;
import android.provider.DocumentsContract;
import android.provider.OpenableColumns;
import blockciphers.EncryptedFiles;
import blockciphers.FileCost;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The state and the work of the Encrypt screen. This is the sample for the library's files.
 *
 * <p>Android names a document before anything is written to it. So a result first goes to the
 * app's own storage, and the user saves it once it is complete and verified.
 */
final class EncryptModel {
  List<CipherChoice> ciphers = Collections.emptyList();
  String cipher = "aes-256";
  String password = "";
  String passwordAgain = "";
  byte[] token;
  String logText = "";

  /** Null until a file is chosen. */
  String inputName;

  /** Null unless a result is waiting to be saved. */
  String resultName;

  private final Context context;
  private final ContentResolver documents;
  private final Worker worker;
  private Uri input;
  private long inputSize;

  EncryptModel(Context context, Worker worker) {
    this.context = context;
    this.documents = context.getContentResolver();
    this.worker = worker;
    worker.start(
        "",
        () -> {
          // An earlier process may have left plaintext here.
          result().delete();
          List<CipherChoice> all = CipherChoice.all(context.getCacheDir());
          String runs = RunLog.describe(log());
          return () -> {
            ciphers = all;
            logText = runs;
          };
        });
  }

  void chooseInput(Uri uri) {
    worker.start(
        "",
        () -> {
          String[] columns = {OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE};
          try (Cursor about = documents.query(uri, columns, null, null, null)) {
            boolean isKnown = about != null && about.moveToFirst() && !about.isNull(0);
            String name = isKnown ? about.getString(0) : "file";
            long size = isKnown ? about.getLong(1) : 0;
            return () -> {
              input = uri;
              inputName = name;
              inputSize = size;
            };
          }
        });
  }

  void chooseToken(Uri uri) {
    worker.start(
        "",
        () -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          try (InputStream file = documents.openInputStream(uri)) {
            Streams.copy(file, bytes, total -> check(total <= 1024, "that is not a token"));
          }
          check(bytes.size() >= 32, "that is not a token");
          return () -> token = bytes.toByteArray();
        });
  }

  /** The token is used only once it has been saved, or a file could be lost with it. */
  void makeToken(Uri uri) {
    worker.start(
        "",
        () -> {
          byte[] made = FileSecret.randomToken();
          save(uri, made.length, () -> new ByteArrayInputStream(made));
          return () -> {
            token = made;
            worker.status = "Keep the token apart from your files. Without it they are lost.";
          };
        });
  }

  void transform(boolean encrypts, boolean allowsBroken) {
    if (input == null || password.isEmpty() && token == null) {
      worker.say("Choose a file, and a password, a token or both.");
    } else if (encrypts && !password.equals(passwordAgain)) {
      worker.say("The two passwords differ.");
    } else if (!worker.isBusy) {
      resultName = null;
      worker.start(encrypts ? "Encrypting…" : "Decrypting…", job(encrypts, allowsBroken));
    }
  }

  void saveResult(Uri uri) {
    boolean hasResult = resultName != null;
    worker.start(
        "Saving…",
        () -> {
          save(
              uri,
              result().length(),
              () -> {
                check(hasResult, "Android closed the app, so the result is gone");
                return new FileInputStream(result());
              });
          result().delete();
          return () -> {
            resultName = null;
            worker.status = "Saved.";
          };
        });
  }

  void exportLog(Uri uri) {
    worker.start(
        "",
        () -> {
          save(uri, log().length(), () -> new FileInputStream(log()));
          return () -> worker.status = "Saved. costbench report reads it.";
        });
  }

  /** Takes what it needs from the screen now, so that the user may go on typing. */
  private Worker.Job job(boolean encrypts, boolean allowsBroken) {
    Uri source = input;
    double size = inputSize > 0 ? inputSize : Double.POSITIVE_INFINITY;
    String name = encrypts ? inputName + ".enc" : inputName.replaceFirst("(?<=.)\\.enc$", "");
    FileOptions usual =
        FileOptions.DEFAULT.cipher(cipher).listener(bytes -> worker.report(bytes / size));
    FileOptions options = allowsBroken ? usual.allowInsecure() : usual;
    String word = password;
    byte[] key = token;
    return () -> {
      FileCost cost = null;
      try (FileSecret secret = secret(word, key);
          InputStream from = documents.openInputStream(source);
          OutputStream to = new FileOutputStream(result())) {
        cost =
            encrypts
                ? EncryptedFiles.encrypt(from, to, secret, options)
                : EncryptedFiles.decrypt(from, to, secret, options);
      } finally {
        if (cost == null) {
          result().delete();
        }
      }
      RunLog.append(log(), encrypts ? "encrypt" : "decrypt", cost);
      String runs = RunLog.describe(log());
      return () -> {
        resultName = name;
        logText = runs;
        worker.status = "Done. Now save the result.";
      };
    };
  }

  private static FileSecret secret(String word, byte[] key) {
    if (key == null) {
      return FileSecret.password(word);
    }
    return word.isEmpty() ? FileSecret.token(key) : FileSecret.passwordAndToken(word, key);
  }

  /** Fills a new document, or deletes it, so that no part of a file passes for the whole. */
  private void save(Uri uri, double size, Callable<InputStream> source) throws Exception {
    try (InputStream from = source.call();
        OutputStream to = documents.openOutputStream(uri, "wt")) {
      Streams.copy(from, to, total -> check(worker.report(total / size), "cancelled"));
    } catch (Exception failure) {
      DocumentsContract.deleteDocument(documents, uri);
      throw failure;
    }
  }

  private static void check(boolean condition, String otherwise) throws IOException {
    if (!condition) {
      throw new IOException(otherwise);
    }
  }

  private File result() {
    return new File(context.getFilesDir(), "result");
  }

  private File log() {
    return new File(context.getFilesDir(), "runs.jsonl");
  }
}
