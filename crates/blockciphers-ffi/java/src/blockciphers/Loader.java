package blockciphers;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;

/** Finds the native library: on the platform's path, as on Android, or else inside the JAR. */
final class Loader {
  private static final String NAME = "blockciphers";

  /** Null if the library is loaded. */
  private static final Throwable FAILURE = load();

  private Loader() {}

  /** Fails with the one exception that makes {@code Cipher} try the next provider. */
  static void require() throws NoSuchAlgorithmException {
    if (FAILURE != null) {
      throw new NoSuchAlgorithmException("cannot load the native library: " + FAILURE, FAILURE);
    }
  }

  private static Throwable load() {
    try {
      try {
        System.loadLibrary(NAME);
      } catch (UnsatisfiedLinkError absent) {
        loadFromJar(absent);
      }
      return null;
    } catch (IOException cause) {
      return new IOException("it cannot be unpacked into java.io.tmpdir: " + cause, cause);
    } catch (LinkageError | RuntimeException cause) {
      return cause;
    }
  }

  private static void loadFromJar(UnsatisfiedLinkError absent) throws IOException {
    String file = System.mapLibraryName(NAME);
    String processor = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
    String path = "/blockciphers/native/" + processor.replace("amd64", "x86_64") + "/" + file;
    try (InputStream library = Loader.class.getResourceAsStream(path)) {
      if (library == null) {
        throw new UnsatisfiedLinkError(absent.getMessage() + ", and the JAR has no " + path);
      }
      File copy = File.createTempFile(NAME, file);
      try {
        try (OutputStream output = new FileOutputStream(copy)) {
          byte[] buffer = new byte[1 << 16];
          for (int length; (length = library.read(buffer)) >= 0; ) {
            output.write(buffer, 0, length);
          }
        }
        System.load(copy.getAbsolutePath());
      } finally {
        // Windows cannot delete a library that is loaded.
        if (!copy.delete()) {
          copy.deleteOnExit();
        }
      }
    }
  }
}
