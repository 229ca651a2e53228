package blockciphers;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;

/**
 * Encrypts and decrypts whole files. The output gets its name only once it is complete and
 * verified, and never replaces a file. On Unix only its owner can read it. An input that changes
 * meanwhile is a failure.
 */
public final class EncryptedFiles {
  private EncryptedFiles() {}

  public static FileCost encrypt(File input, File output, FileSecret secret, FileOptions options)
      throws IOException {
    return run(new FileJob(secret, options, null, paths(input, output)));
  }

  public static FileCost decrypt(File input, File output, FileSecret secret, FileOptions options)
      throws IOException {
    return run(new FileJob(secret, options, new byte[0], paths(input, output)));
  }

  /** Encrypts all of a stream. After a failure, what was written does not open. It closes both. */
  public static FileCost encrypt(
      InputStream input, OutputStream output, FileSecret secret, FileOptions options)
      throws IOException {
    try (InputStream from = input;
        OutputStream to = output;
        EncryptingOutputStream encrypting = new EncryptingOutputStream(to, secret, options)) {
      copy(from, encrypting);
      encrypting.finish();
      return encrypting.cost();
    }
  }

  /** Decrypts all of a stream. After a failure, throw away what was written. It closes both. */
  public static FileCost decrypt(
      InputStream input, OutputStream output, FileSecret secret, FileOptions options)
      throws IOException {
    try (InputStream from = input;
        OutputStream to = output;
        DecryptingInputStream decrypting = new DecryptingInputStream(from, secret, options)) {
      copy(decrypting, to);
      return decrypting.cost();
    }
  }

  private static FileCost run(FileJob job) throws IOException {
    try {
      while (job.step()) {
        continue;
      }
      return job.cost();
    } finally {
      job.close();
    }
  }

  /** Both as C strings, which name the files that Java's own streams would open. */
  private static byte[] paths(File input, File output) throws IOException {
    String both = input.getAbsolutePath() + "\0" + output.getAbsolutePath() + "\0";
    String encoding = File.separatorChar == '/' ? System.getProperty("sun.jnu.encoding") : null;
    Charset charset = Charset.forName(encoding == null ? "UTF-8" : encoding);
    if (both.split("\0", -1).length != 3 || !charset.newEncoder().canEncode(both)) {
      throw new IOException("a file's name cannot be written in " + charset);
    }
    return both.getBytes(charset);
  }

  private static void copy(InputStream from, OutputStream to) throws IOException {
    byte[] chunk = new byte[FileJob.CHUNK];
    try {
      for (int length; (length = from.read(chunk)) >= 0; ) {
        to.write(chunk, 0, length);
      }
    } finally {
      Span.erase(chunk);
    }
  }
}
