package blockciphers;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes an encrypted file, which {@code costbench decrypt} and the other packages open.
 *
 * <p><b>Only {@link #finish} completes the file.</b> Call it last in the {@code try} block, after
 * finishing or flushing any stream that wraps this one. If your work fails before that, what was
 * written never opens, so a part cannot pass for the whole.
 */
public final class EncryptingOutputStream extends OutputStream {
  private final OutputStream file;
  private final FileJob job;
  private final byte[] chunk = new byte[FileJob.CHUNK];
  private boolean hasFailed;
  private boolean isFinished;
  private boolean isClosed;

  /** Derives the keys, which is slow on purpose. If that fails, it closes the stream. */
  public EncryptingOutputStream(OutputStream file, FileSecret secret, FileOptions options)
      throws IOException {
    this.file = file;
    try {
      job = new FileJob(secret, options, null, null);
    } catch (IOException | RuntimeException failure) {
      FileJob.closeAfter(failure, file);
      throw failure;
    }
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    FileJob.checkRange(bytes, offset, length);
    if (isFinished && length > 0) {
      throw new IOException("these bytes came after finish(), so the file lacks them");
    }
    for (int done = 0; done < length; ) {
      drain();
      done += job.put(bytes, offset + done, length - done);
    }
  }

  /** Up to a segment stays behind, because only the last one may be short. */
  @Override
  public synchronized void flush() throws IOException {
    if (!isClosed && !isFinished) {
      drain();
      file.flush();
    }
  }

  /** Makes every later call fail, so that the file never opens. Any thread may call it. */
  public void cancel() {
    job.cancel();
  }

  /** Returns the cost so far, or after {@link #finish} that of the whole file. */
  public FileCost cost() {
    return job.cost();
  }

  /** Completes the file, and flushes its stream. Nothing can be written after it. */
  public synchronized void finish() throws IOException {
    if (!isFinished) {
      job.end();
      drain();
      file.flush();
      isFinished = true;
      job.close();
    }
  }

  /** Closes the stream. It throws if the file was neither finished nor cancelled. */
  @Override
  public synchronized void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    job.close();
    file.close();
    if (!isFinished && !job.isCancelled()) {
      throw new IOException("closed without finish(), so the file is incomplete and will not open");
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
