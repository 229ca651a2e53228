package blockciphers;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.security.NoSuchAlgorithmException;

/** One file's native state. Its lock lets only one thread at a time reach that. */
final class FileJob {
  /** How much the streams move at a time. It stays in the cache. */
  static final int CHUNK = 1 << 16;

  private final FileOptions.Listener listener;
  private final long start;
  private volatile boolean isCancelled;
  private long inputBytes;

  /** Null once it is closed. */
  private Session session;

  /** Null until it is closed. */
  private FileCost finalCost;

  /** Encrypts if there is no header. {@code paths} is null if the caller moves the bytes. */
  FileJob(FileSecret secret, FileOptions options, byte[] header, byte[] paths) throws IOException {
    loadLibrary();
    listener = options.listener;
    session = new Session();
    boolean encrypts = header == null;
    byte[] about = encrypts ? options.cipher.getBytes(StandardCharsets.UTF_8) : header;
    int limit = !encrypts ? options.maxMemoryKib : options.allowsInsecure ? 1 : 0;
    EncryptedFileException.check(secret.start(session, encrypts, about, limit, paths));
    inputBytes = encrypts ? 0 : header.length;
    start = System.nanoTime();
  }

  static void loadLibrary() throws IOException {
    try {
      Loader.require();
    } catch (NoSuchAlgorithmException absent) {
      throw new IOException(absent.getMessage(), absent);
    }
  }

  /** For a constructor that failed, whose caller has no object to close. */
  static void closeAfter(Throwable failure, Closeable stream) {
    try {
      stream.close();
    } catch (IOException second) {
      failure.addSuppressed(second);
    }
  }

  static void checkRange(byte[] array, int offset, int length) {
    if (offset < 0 || length < 0 || length > array.length - offset) {
      throw new IndexOutOfBoundsException();
    }
  }

  /** Returns how much it took, which is nothing while output is waiting. */
  synchronized int put(byte[] input, int offset, int length) throws IOException {
    checkRange(input, offset, length);
    Session open = open();
    int taken = Native.filePut(open.owner, open.address, input, offset, length);
    inputBytes += EncryptedFileException.check(taken);
    if (taken > 0) {
      report();
    }
    return taken;
  }

  /** Does a little of a job on paths, and returns whether there is more to do. */
  synchronized boolean step() throws IOException {
    Session open = open();
    long result = Native.fileStep(open.owner, open.address);
    if (result <= 0) {
      EncryptedFileException.check((int) result);
      return false;
    }
    inputBytes = result - 1;
    report();
    return true;
  }

  /** A listener that throws cancels too, since its caller cannot know how much was taken. */
  private void report() {
    boolean goesOn = false;
    try {
      goesOn = listener == null || listener.onProgress(inputBytes);
    } finally {
      if (!goesOn) {
        cancel();
      }
    }
  }

  synchronized void end() throws IOException {
    Session open = open();
    EncryptedFileException.check(Native.filePut(open.owner, open.address, null, 0, 0));
  }

  /** Returns how much it wrote, which is nothing if it needs input or the file is complete. */
  synchronized int get(byte[] output, int offset, int room) throws IOException {
    checkRange(output, offset, room);
    Session open = open();
    return EncryptedFileException.check(
        Native.fileGet(open.owner, open.address, output, offset, room));
  }

  /**
   * Returns the offsets in the plaintext and in the file from which decryption goes on. If the
   * latter would be before {@code earliest}, it returns null and stays where it is.
   */
  synchronized long[] seek(long offset, long fileLength, long earliest) throws IOException {
    Session open = open();
    long[] place = new long[2];
    if (!Native.fileSeek(open.owner, open.address, offset, fileLength, earliest, place)) {
      return null;
    }
    inputBytes = place[1];
    return place;
  }

  void cancel() {
    isCancelled = true;
  }

  boolean isCancelled() {
    return isCancelled;
  }

  synchronized FileCost cost() {
    if (finalCost != null) {
      return finalCost;
    }
    long[] numbers = new long[3];
    String[] names = new String[3];
    Native.fileCost(session.owner, session.address, numbers, names);
    return new FileCost(System.nanoTime() - start, numbers, names);
  }

  /** Erases the keys and frees the segment. */
  synchronized void close() {
    if (session != null) {
      finalCost = cost();
      session.wipe();
      session = null;
    }
  }

  synchronized void checkOpen() throws IOException {
    open();
  }

  private Session open() throws IOException {
    if (!isCancelled && Thread.currentThread().isInterrupted()) {
      cancel();
      throw new InterruptedIOException("the thread was interrupted");
    } else if (isCancelled) {
      throw new EncryptedFileException(EncryptedFileException.Reason.CANCELLED, "cancelled");
    } else if (session == null) {
      throw new IOException("the stream is closed");
    }
    return session;
  }
}
