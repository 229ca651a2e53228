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

  /** The plaintext from {@code aheadStart} to {@code aheadEnd} is the next to be returned. */
  private final byte[] ahead = new byte[1 << 13];

  private int aheadStart;
  private int aheadEnd;

  /** Derives the keys, which is slow on purpose. If that fails, it closes the stream. */
  public DecryptingInputStream(InputStream file, FileSecret secret, FileOptions options)
      throws IOException {
    this.file = file;
    try {
      job = new FileJob(secret, options, FileHeader.bytes(file), null);
    } catch (IOException | RuntimeException failure) {
      FileJob.closeAfter(failure, file);
      throw failure;
    }
  }

  @Override
  public synchronized int read() throws IOException {
    return available() == 0 ? -1 : ahead[aheadStart++] & 0xff;
  }

  @Override
  public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
    FileJob.checkRange(bytes, offset, length);
    if (length == 0) {
      return 0;
    }
    int count;
    if (aheadStart == aheadEnd && length >= ahead.length) {
      count = next(bytes, offset, length);
    } else {
      count = Math.min(length, available());
      System.arraycopy(ahead, aheadStart, bytes, offset, count);
      aheadStart += count;
    }
    return count == 0 ? -1 : count;
  }

  /**
   * Returns zero only at the end of a whole file, and so it may wait for the next segment. On JDK
   * 17, {@code GZIPInputStream} takes any zero for the end.
   */
  @Override
  public synchronized int available() throws IOException {
    job.checkOpen();
    if (aheadStart == aheadEnd) {
      aheadEnd = next(ahead, 0, ahead.length);
      aheadStart = 0;
    }
    return aheadEnd - aheadStart;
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
    // By now a read that was waiting for the file has failed, and given up the lock.
    synchronized (this) {
      Span.erase(ahead);
    }
  }

  /** Returns zero only at the end. */
  private int next(byte[] bytes, int offset, int length) throws IOException {
    int count;
    while ((count = job.get(bytes, offset, length)) == 0 && !hasEnded) {
      feed();
    }
    return count;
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
