package blockciphers;

import java.io.IOException;
import java.io.InputStream;

/**
 * Reads an encrypted file. It returns only verified plaintext, and reports the end only if the file
 * is whole. Anything else is an {@link EncryptedFileException}.
 */
public final class DecryptingInputStream extends InputStream {
  private final InputStream file;
  private final FileJob job;

  /** The bytes from {@code start} to {@code end} have been read, and not yet taken. */
  private final byte[] chunk = new byte[FileJob.CHUNK];

  private int start;
  private int end;
  private boolean hasEnded;

  /** Reads the header and derives the keys, which is slow on purpose. */
  public DecryptingInputStream(InputStream file, FileSecret secret, FileOptions options)
      throws IOException {
    this.file = file;
    job = new FileJob(secret, options, FileHeader.bytes(file));
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
    FileJob.checkRange(bytes, offset, length);
    while (length > 0) {
      int count = job.get(bytes, offset, length);
      if (count > 0 || hasEnded) {
        return count > 0 ? count : -1;
      }
      feed();
    }
    return 0;
  }

  /** Makes every later read fail. Any thread may call it. */
  public void cancel() {
    job.cancel();
  }

  /** Returns the cost so far, or after {@link #close} that of all that was read. */
  public FileCost cost() {
    return job.cost();
  }

  @Override
  public void close() throws IOException {
    job.close();
    file.close();
  }

  private void feed() throws IOException {
    if (start == end) {
      int count = file.read(chunk);
      if (count < 0) {
        job.end();
        hasEnded = true;
        return;
      }
      start = 0;
      end = count;
    }
    start += job.put(chunk, start, end - start);
  }
}
