package blockciphers;

import java.security.ProviderException;
import java.util.Arrays;

/** Bytes that wait for the end of a message. They leave no copies behind as they grow. */
final class Pile {
  private static final int MOST = Integer.MAX_VALUE - 8;

  private byte[] bytes = Span.EMPTY.array;
  private int length;

  Span span() {
    return Span.of(bytes, 0, length);
  }

  /** Returns the bytes, which may be the pile's own. */
  byte[] toArray() {
    return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
  }

  void add(Span piece) {
    long needed = (long) length + piece.length;
    if (needed > MOST) {
      throw new ProviderException("this mode holds the whole message, and so takes under 2 GiB");
    }
    if (needed > bytes.length) {
      byte[] old = bytes;
      bytes = Arrays.copyOf(old, (int) Math.max(needed, Math.min(MOST, 2L * old.length)));
      Span.erase(old);
    }
    piece.copyTo(bytes, length);
    length += piece.length;
  }

  void clear() {
    Arrays.fill(bytes, 0, length, (byte) 0);
    bytes = Span.EMPTY.array;
    length = 0;
  }
}
