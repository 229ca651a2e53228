package blockciphers;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** How to encrypt or decrypt a file. The defaults suit most uses. Each method returns a copy. */
public final class FileOptions {
  /** AES-256, at most 256 MiB of memory, and no listener. */
  public static final FileOptions DEFAULT = new FileOptions("aes-256", false, 256 << 10, null);

  /** Follows a run, on the thread that does the work. */
  public interface Listener {
    /** Takes the bytes of input so far, and returns false to cancel. */
    boolean onProgress(long inputBytes);
  }

  final String cipher;
  final boolean allowsInsecure;
  final int maxMemoryKib;
  final Listener listener;

  private FileOptions(String cipher, boolean allowsInsecure, int maxMemoryKib, Listener listener) {
    this.cipher = Objects.requireNonNull(cipher);
    this.allowsInsecure = allowsInsecure;
    this.maxMemoryKib = Math.max(0, maxMemoryKib);
    this.listener = listener;
  }

  /** Encrypts with a cipher such as {@code seed}. A file names its own when it is decrypted. */
  public FileOptions cipher(String name) {
    return new FileOptions(name, allowsInsecure, maxMemoryKib, listener);
  }

  /** Accepts a cipher that known attacks break. */
  public FileOptions allowInsecure() {
    return new FileOptions(cipher, true, maxMemoryKib, listener);
  }

  /** Refuses to decrypt a file that needs more native memory. The usual file needs 65 MiB. */
  public FileOptions maxMemoryKib(int limit) {
    return new FileOptions(cipher, allowsInsecure, limit, listener);
  }

  public FileOptions listener(@Nullable Listener follower) {
    return new FileOptions(cipher, allowsInsecure, maxMemoryKib, follower);
  }
}
