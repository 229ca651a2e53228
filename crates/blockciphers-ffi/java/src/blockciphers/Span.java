package blockciphers;

import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;

/** A checked range of an array, or of a direct buffer that the caller uses again afterwards. */
final class Span {
  static final Span EMPTY = new Span(new byte[0]);

  /** Null for a direct buffer. */
  final byte[] array;

  /** The offset in the array, or the address. */
  final long at;

  final int length;
  private final ByteBuffer direct;

  Span(byte[] array) {
    this(array, 0, array.length, null);
  }

  private Span(byte[] array, long at, int length, ByteBuffer direct) {
    this.array = array;
    this.at = at;
    this.length = length;
    this.direct = direct;
  }

  /** For memory that the caller owns, and whose range it has worked out itself. */
  static Span unchecked(byte[] array, long at, int length) {
    return new Span(array, at, length, null);
  }

  /** A null array is empty. */
  static Span of(byte[] array, int offset, int length) {
    if (array == null && length == 0) {
      return EMPTY;
    }
    if (offset < 0 || length < 0 || length > array.length - offset) {
      throw new ArrayIndexOutOfBoundsException("the range lies outside the array");
    }
    return new Span(array, offset, length, null);
  }

  /** The rest of an array, which is empty if the offset is past its end. */
  static Span from(byte[] array, int offset) {
    int length = array == null ? 0 : array.length - offset;
    return length <= 0 ? EMPTY : of(array, offset, length);
  }

  /** What remains of a buffer. A read-only array is hidden, so that is copied. */
  static Span of(ByteBuffer buffer) {
    // Another thread could move these, and so must not be able to make them disagree.
    int start = buffer.position();
    int length = Math.max(0, buffer.limit() - start);
    long address = buffer.isDirect() ? Native.address(buffer) : 0;
    if (address != 0) {
      return new Span(null, address + start, length, buffer);
    }
    if (buffer.hasArray()) {
      return of(buffer.array(), buffer.arrayOffset() + start, length);
    }
    byte[] copy = new byte[length];
    buffer.duplicate().get(copy);
    return new Span(copy);
  }

  static Span writing(ByteBuffer buffer) {
    if (buffer.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    return of(buffer);
  }

  /** Marks all the input as read, and returns the length written. */
  static int advance(ByteBuffer input, ByteBuffer output, int written) {
    output.position(output.position() + written);
    input.position(input.limit());
    return written;
  }

  /** Only for arrays that we made. One from outside may be its owner's only copy. */
  static void erase(byte[] ours) {
    Arrays.fill(ours, (byte) 0);
  }

  void copyTo(byte[] destination, int offset) {
    if (array == null) {
      direct.duplicate().get(destination, offset, length);
    } else {
      System.arraycopy(array, (int) at, destination, offset, length);
    }
  }

  void copyFrom(byte[] source, int count) {
    if (array == null) {
      direct.duplicate().put(source, 0, count);
    } else {
      System.arraycopy(source, 0, array, (int) at, count);
    }
  }

  /** Returns a copy that is followed by so many zeros. */
  Span copy(int zeros) {
    byte[] copy = new byte[length + zeros];
    copyTo(copy, 0);
    return new Span(copy);
  }

  /** Returns the start of a whole array, and leaves no other copy of it. */
  byte[] keep(int count) {
    if (count == length) {
      return array;
    }
    byte[] start = Arrays.copyOf(array, count);
    erase(array);
    return start;
  }
}
