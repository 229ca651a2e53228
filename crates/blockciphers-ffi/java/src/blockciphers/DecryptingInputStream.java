package blockciphers;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;

/**
 * Reads an encrypted file. It returns only verified plaintext, and reports the end only if the file
 * is whole. Anything else is an {@link EncryptedFileException}. Over a {@link FileInputStream}, it
 * can seek.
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

  /** The offsets of what follows {@code ahead} in the plaintext, and {@code chunk} in the file. */
  private long decrypted;

  private long stored = FileHeader.LENGTH;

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

  /** It decrypts at most two segments, if the file's own {@code available} covers the distance. */
  @Override
  public synchronized long skip(long count) throws IOException {
    long before = position();
    long target = before + Math.min(Math.max(0, count), Long.MAX_VALUE - before);
    // A stream may skip past its end in silence, so it is only asked for what it says that it has.
    for (long[] place; target > decrypted
        && (place = job.seek(target, stored + file.available(), stored + 1)) != null; ) {
      skipFileTo(place);
    }
    while (position() < target && available() > 0) {
      aheadStart += (int) Math.min(aheadEnd - aheadStart, target - position());
    }
    return position() - before;
  }

  /** Returns the offset in the plaintext of the next byte. */
  public synchronized long position() {
    return decrypted - (aheadEnd - aheadStart);
  }

  /** Moves to an offset in the plaintext, or to the end if that comes first. */
  public synchronized void seek(long offset) throws IOException {
    if (offset < 0) {
      throw new IllegalArgumentException("an offset cannot be negative");
    } else if (!(file instanceof FileInputStream)) {
      throw new IOException("seeking needs a FileInputStream; skip works on any stream");
    }
    FileChannel channel = ((FileInputStream) file).getChannel();
    // An Android asset does not start where its file does.
    long origin = channel.position() - stored;
    long[] place = job.seek(offset, channel.size() - origin, 0);
    try {
      channel.position(origin + place[1]);
    } catch (IOException lost) {
      job.cancel();
      throw lost;
    }
    restartAt(place);
  }

  /** Returns the plaintext's length, once the last segment has proven it. It needs to seek. */
  public synchronized long length() throws IOException {
    long before = position();
    try {
      seek(Long.MAX_VALUE);
      skip(Long.MAX_VALUE);
      return position();
    } finally {
      seek(before);
    }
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
    decrypted += count;
    return count;
  }

  private void skipFileTo(long[] place) throws IOException {
    try {
      while (stored < place[1]) {
        long count = file.skip(place[1] - stored);
        if (count <= 0 && file.read() < 0) {
          throw new EncryptedFileException(
              EncryptedFileException.Reason.CUT_SHORT, "the file is cut short");
        }
        stored += Math.max(1, count);
      }
    } catch (IOException lost) {
      job.cancel();
      throw lost;
    }
    restartAt(place);
  }

  private void restartAt(long[] place) {
    decrypted = place[0];
    stored = place[1];
    start = end = aheadStart = aheadEnd = 0;
    hasEnded = false;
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
      stored += count;
    }
    start += job.put(chunk, start, end - start);
  }
}
