package blockciphers;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes an encrypted file, which {@code costbench decrypt} and the other packages open.
 *
 * <p>{@link #close} completes the file with whatever has been written. If your own work fails half
 * way, call {@link #cancel} first, so that the half does not pass for the whole.
 */
public final class EncryptingOutputStream extends OutputStream {
  private final OutputStream file;
  private final FileJob job;
  private final byte[] chunk = new byte[FileJob.CHUNK];
  private boolean hasFailed;
  private boolean isClosed;

  /** Derives the keys, which is slow on purpose. Keep it off the main thread. */
  public EncryptingOutputStream(OutputStream file, FileSecret secret, FileOptions options)
      throws IOException {
    this.file = file;
    job = new FileJob(secret, options, null);
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    FileJob.checkRange(bytes, offset, length);
    for (int done = 0; done < length; ) {
      drain();
      done += job.put(bytes, offset + done, length - done);
    }
  }

  /** Up to a segment stays behind, because only the last one may be short. */
  @Override
  public synchronized void flush() throws IOException {
    if (!isClosed) {
      drain();
      file.flush();
    }
  }

  /** Makes every later call fail, so that the file never opens. Any thread may call it. */
  public void cancel() {
    job.cancel();
  }

  /** Returns the cost so far, or after {@link #close} that of the whole file. */
  public FileCost cost() {
    return job.cost();
  }

  /** Completes the file and closes its stream. It throws if the file is not complete. */
  @Override
  public synchronized void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try (OutputStream output = file) {
      job.end();
      drain();
      output.flush();
    } finally {
      job.close();
    }
  }

  private void drain() throws IOException {
    for (int length; (length = job.get(chunk, 0, chunk.length)) > 0 && !hasFailed; ) {
      hasFailed = true;
      file.write(chunk, 0, length);
      hasFailed = false;
    }
    if (hasFailed) {
      throw new IOException("an earlier write failed, so the file cannot be completed");
    }
  }
}
