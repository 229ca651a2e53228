package blockciphers.app;

import android.content.Context;
import android.net.Uri;
import blockciphers.EncryptedFiles;
import blockciphers.FileCost;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The state and the work of the Encrypt screen. This is the sample for the library's files.
 *
 * <p>Android names a document before anything is written to it. So a result first goes to the
 * app's own storage, and the user saves it once it is complete and verified. It is withdrawn as
 * soon as the screen no longer shows what made it.
 */
final class EncryptModel {
  private static final int LONGEST_TOKEN = 1024;

  List<CipherChoice> ciphers = Collections.emptyList();
  String logText = "";

  // The screen reads these, and changes them only through the methods below.
  Document input;
  String cipher = "aes-256";
  String password = "";
  String passwordAgain = "";
  byte[] token;

  /** Null unless a result is waiting to be saved. */
  String resultName;

  private final Context context;
  private final Worker worker;

  /** Counts the changes, so that a job can tell that its result is no longer wanted. */
  private int revision;

  EncryptModel(Context context, Worker worker) {
    this.context = context;
    this.worker = worker;
    worker.start(
        "",
        () -> {
          // An earlier process may have left plaintext, and an earlier version kept it elsewhere.
          result().delete();
          new File(context.getFilesDir(), "result").delete();
          List<CipherChoice> all = CipherChoice.all(context.getCacheDir());
          String runs = RunLog.describe(log());
          return () -> {
            ciphers = all;
            logText = runs;
          };
        });
  }

  void setCipher(String name) {
    if (!name.equals(cipher)) {
      cipher = name;
      withdraw();
    }
  }

  void setPasswords(String first, String again) {
    if (!first.equals(password) || !again.equals(passwordAgain)) {
      password = first;
      passwordAgain = again;
      withdraw();
    }
  }

  void setToken(byte[] bytes) {
    token = bytes;
    withdraw();
  }

  /** For when the user leaves: no password or plaintext stays behind. */
  void forget() {
    password = "";
    passwordAgain = "";
    withdraw();
  }

  private void withdraw() {
    revision++;
    if (resultName != null) {
      resultName = null;
      result().delete();
    }
    worker.say(worker.isBusy ? worker.status : "");
  }

  void chooseInput(Uri uri) {
    byte[] key = token;
    worker.start(
        "",
        () -> {
          Document chosen = document(uri);
          checkApart(chosen, key);
          return () -> {
            input = chosen;
            withdraw();
          };
        });
  }

  void chooseToken(Uri uri) {
    Document file = input;
    worker.start(
        "",
        () -> {
          byte[] bytes = document(uri).start(LONGEST_TOKEN + 1);
          check(bytes.length >= 32 && bytes.length <= LONGEST_TOKEN, "that is not a token");
          checkApart(file, bytes);
          return () -> setToken(bytes);
        });
  }

  /** A file under itself as the token could be opened only by someone who still has it. */
  private static void checkApart(Document file, byte[] key) throws IOException {
    boolean mayBeIt = file != null && key != null && file.size <= LONGEST_TOKEN;
    check(
        !mayBeIt || !Arrays.equals(key, file.start(LONGEST_TOKEN + 1)),
        "a file cannot be its own token");
  }

  /** The token is used only once it has been saved, or a file could be lost with it. */
  void makeToken(Uri uri) {
    worker.start(
        "",
        () -> {
          byte[] made = FileSecret.randomToken();
          save(uri, made.length, () -> new ByteArrayInputStream(made));
          return () -> {
            setToken(made);
            worker.status = "Keep the token apart from your files. Without it they are lost.";
          };
        });
  }

  boolean hasSecret() {
    return !password.isEmpty() || token != null;
  }

  void transform(boolean encrypts, boolean allowsBroken) {
    if (input == null || !hasSecret()) {
      worker.say("Choose a file, and a password, a token or both.");
    } else if (encrypts && !password.equals(passwordAgain)) {
      worker.say("The two passwords differ.");
    } else if (!worker.isBusy) {
      withdraw();
      worker.startTimed(encrypts ? "Encrypting…" : "Decrypting…", job(encrypts, allowsBroken));
    }
  }

  void saveResult(Uri uri) {
    boolean hasResult = resultName != null;
    Document source = input;
    worker.start(
        "Saving…",
        () -> {
          check(source == null || !source.uri.equals(uri), "that is the input. Choose a new name");
          save(
              uri,
              result().length(),
              () -> {
                check(hasResult, "Android closed the app, so the result is gone");
                return new FileInputStream(result());
              });
          return () -> {
            withdraw();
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

  /** Takes what it needs from the screen now, because it runs on another thread. */
  private Worker.Job job(boolean encrypts, boolean allowsBroken) {
    Document chosen = input;
    double size = input.size > 0 ? input.size : Double.POSITIVE_INFINITY;
    String name = encrypts ? input.name + ".enc" : input.name.replaceFirst("(?i)(?<=.)\\.enc$", "");
    FileOptions usual =
        FileOptions.DEFAULT.cipher(cipher).listener(bytes -> worker.report(bytes / size));
    FileOptions options = allowsBroken ? usual.allowInsecure() : usual;
    String word = password;
    byte[] key = token;
    int startedAt = revision;
    return () -> {
      String runs = null;
      try (FileSecret secret = secret(word, key);
          InputStream from = chosen.open();
          OutputStream to = new FileOutputStream(result())) {
        // Opening a file in the cloud may fetch it, and so change what its provider says.
        Document source = chosen.now();
        FileCost cost =
            encrypts
                ? EncryptedFiles.encrypt(from, to, secret, options)
                : EncryptedFiles.decrypt(from, to, secret, options);
        check(!source.hasChanged(), "the file changed while it was being read");
        check(worker.report(1), "cancelled");
        RunLog.append(log(), encrypts ? "encrypt" : "decrypt", cost);
        runs = RunLog.describe(log());
      } finally {
        if (runs == null) {
          result().delete();
        }
      }
      String shown = runs;
      return () -> {
        logText = shown;
        resultName = name;
        if (revision != startedAt) {
          withdraw();
        }
      };
    };
  }

  private static FileSecret secret(String word, byte[] key) {
    if (key == null) {
      return FileSecret.password(word);
    }
    return word.isEmpty() ? FileSecret.token(key) : FileSecret.passwordAndToken(word, key);
  }

  private void save(Uri uri, double size, Callable<InputStream> source) throws Exception {
    document(uri).fill(source, total -> check(worker.report(total / size), "cancelled"));
  }

  private static void check(boolean condition, String otherwise) throws IOException {
    if (!condition) {
      throw new IOException(otherwise);
    }
  }

  private Document document(Uri uri) {
    return new Document(context.getContentResolver(), uri);
  }

  /** A transfer to a new phone skips this folder. */
  private File result() {
    return new File(context.getNoBackupFilesDir(), "result");
  }

  private File log() {
    return new File(context.getFilesDir(), "runs.jsonl");
  }
}
