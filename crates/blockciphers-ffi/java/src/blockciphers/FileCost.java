package blockciphers;

/** What encrypting or decrypting a file took. CPU times are zero on Windows. */
public final class FileCost {
  /** The bytes of plaintext. */
  public final long bytes;

  /** The time from key derivation's end to the file's, with reading and writing. */
  public final long nanos;

  /** The CPU time in the cipher and the MAC. */
  public final long cpuNanos;

  /** The CPU time that turning the secret into keys took. */
  public final long derivationCpuNanos;

  public final String cipher;

  /** {@code gcm}, or {@code ctr} beside HMAC-SHA-256. */
  public final String mode;

  /** The backend that ran. */
  public final String backend;

  FileCost(long nanos, long[] numbers, String[] names) {
    this.nanos = Math.max(1, nanos);
    bytes = numbers[0];
    cpuNanos = numbers[1];
    derivationCpuNanos = numbers[2];
    cipher = names[0];
    mode = names[1];
    backend = names[2];
  }

  /** Returns the throughput in millions of bytes a second. */
  public double megabytesPerSecond() {
    return 1e3 * bytes / nanos;
  }
}
