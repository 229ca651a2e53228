package blockciphers;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;

/** Finds the native library: on the platform's path, as on Android, or else inside the JAR. */
final class Loader {
  private static final String NAME = "blockciphers";

  private Loader() {}

  static void load() {
    try {
      System.loadLibrary(NAME);
    } catch (UnsatisfiedLinkError absent) {
      try {
        loadFromJar(absent);
      } catch (IOException cause) {
        String message = "cannot unpack the native library into java.io.tmpdir: " + cause;
        throw (UnsatisfiedLinkError) new UnsatisfiedLinkError(message).initCause(cause);
      }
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
