import blockciphers.EncryptedFiles;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import blockciphers.Sealer;
import java.io.File;
import java.nio.file.Files;

/** The JAR, as {@code xtask/src/languages} drives it. */
public final class Drive {
  public static void main(String[] arguments) throws Exception {
    File in = new File("in");
    File out = new File("out");
    FileOptions options = FileOptions.DEFAULT.listener(bytes -> !new File("cancel").exists());
    switch (arguments[0]) {
      case "encrypt" -> EncryptedFiles.encrypt(in, out, FileSecret.password("word"), options);
      case "decrypt" -> EncryptedFiles.decrypt(in, out, FileSecret.password("word"), options);
      default -> Files.write(out.toPath(), message(arguments[0], Files.readAllBytes(in.toPath())));
    }
  }

  private static byte[] message(String verb, byte[] input) throws Exception {
    byte[] key = new byte[32];
    for (byte i = 0; i < key.length; i++) {
      key[i] = i;
    }
    byte[] field = "field".getBytes();
    try (Sealer sealer = new Sealer(key)) {
      return verb.equals("seal") ? sealer.seal(input, field) : sealer.open(input, field);
    }
  }
}
