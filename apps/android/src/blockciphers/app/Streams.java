package blockciphers.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What API 21's streams cannot do by themselves. */
final class Streams {
  interface Watcher {
    /** Takes the bytes so far, and throws to stop the copy. */
    void check(long bytes) throws IOException;
  }

  private Streams() {}

  static void copy(InputStream from, OutputStream to, Watcher watcher) throws IOException {
    byte[] chunk = new byte[1 << 16];
    long total = 0;
    for (int length; (length = from.read(chunk)) >= 0; ) {
      to.write(chunk, 0, length);
      total += length;
      watcher.check(total);
    }
  }

  static String text(File file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream input = new FileInputStream(file)) {
      copy(input, bytes, total -> {});
    }
    return new String(bytes.toByteArray(), UTF_8);
  }
}
