package blockciphers;

import java.security.spec.AlgorithmParameterSpec;

/**
 * Starts a CTR cipher in the middle of a message.
 *
 * <p>It is not an {@code IvParameterSpec}, so that another provider refuses it instead of ignoring
 * the offset.
 */
public final class SeekParameterSpec implements AlgorithmParameterSpec {
  private final byte[] iv;
  private final long offset;

  /** Takes the IV of the whole message, and how many of its bytes to skip. */
  public SeekParameterSpec(byte[] iv, long offset) {
    if (offset < 0) {
      throw new IllegalArgumentException("an offset cannot be negative");
    }
    this.iv = iv.clone();
    this.offset = offset;
  }

  /** Returns the IV of the whole message. */
  public byte[] getIV() {
    return iv.clone();
  }

  /** Returns how many bytes are skipped. */
  public long getOffset() {
    return offset;
  }
}
