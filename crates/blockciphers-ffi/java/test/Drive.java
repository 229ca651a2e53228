import blockciphers.EncryptedFiles;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.File;
import java.io.IOException;

/** Java's files, as {@code xtask/src/loss.rs} drives them. */
public final class Drive {
  public static void main(String[] arguments) throws IOException {
    FileOptions options = FileOptions.DEFAULT.listener(bytes -> !new File("cancel").exists());
    if (arguments[0].equals("encrypt")) {
      EncryptedFiles.encrypt(new File("in"), new File("out"), FileSecret.password("word"), options);
    } else {
      EncryptedFiles.decrypt(new File("in"), new File("out"), FileSecret.password("word"), options);
    }
  }
}
