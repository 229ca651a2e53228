package blockciphers;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;

/**
 * Encrypts and decrypts whole files. The output gets its name only once it is complete and
 * verified, and never replaces a file. Only its owner can read it.
 */
public final class EncryptedFiles {
  private EncryptedFiles() {}

  public static FileCost encrypt(File input, File output, FileSecret secret, FileOptions options)
      throws IOException {
    return run(true, input, output, secret, options);
  }

  public static FileCost decrypt(File input, File output, FileSecret secret, FileOptions options)
      throws IOException {
    return run(false, input, output, secret, options);
  }

  /** Encrypts all of a stream. After a failure, what was written does not open. It closes both. */
  public static FileCost encrypt(
      InputStream input, OutputStream output, FileSecret secret, FileOptions options)
      throws IOException {
    try (InputStream from = input;
        OutputStream to = output) {
      EncryptingOutputStream encrypting = new EncryptingOutputStream(to, secret, options);
      try (OutputStream sink = encrypting) {
        boolean isWhole = false;
        try {
          copy(from, sink);
          isWhole = true;
        } finally {
          if (!isWhole) {
            encrypting.cancel();
          }
        }
      }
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

  private static FileCost run(
      boolean encrypts, File input, File output, FileSecret secret, FileOptions options)
      throws IOException {
    checkAbsent(output);
    File folder = output.getAbsoluteFile().getParentFile();
    File draft = File.createTempFile(".blockciphers-", "", folder);
    try {
      // A memory card has no such rights, and then these do nothing.
      draft.setReadable(false, false);
      draft.setReadable(true, true);
      FileCost cost;
      try (InputStream from = new FileInputStream(input);
          OutputStream to = new FileOutputStream(draft)) {
        cost = encrypts ? encrypt(from, to, secret, options) : decrypt(from, to, secret, options);
      }
      try (RandomAccessFile written = new RandomAccessFile(draft, "rw")) {
        written.getFD().sync();
      }
      checkAbsent(output);
      if (!draft.renameTo(output)) {
        throw new IOException("cannot write " + output);
      }
      return cost;
    } finally {
      draft.delete();
    }
  }

  private static void checkAbsent(File output) throws IOException {
    if (output.exists()) {
      throw new IOException(output + " exists already");
    }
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
