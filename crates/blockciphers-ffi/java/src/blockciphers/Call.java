package blockciphers;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;

/** The way that bytes get to the native library and back. */
final class Call {
  private static final int SCRATCH_LENGTH = 1280;

  /** No result is this much longer than its input. */
  private static final int MOST_GROWTH = 192;

  private static final byte[] ZEROS = new byte[SCRATCH_LENGTH];
  private static final ThreadLocal<Scratch> SCRATCH =
      new ThreadLocal<Scratch>() {
        @Override
        protected Scratch initialValue() {
          return new Scratch();
        }
      };

  /** Copying a short message through this costs less than pinning its arrays. */
  private static final class Scratch {
    final ByteBuffer bytes = ByteBuffer.allocateDirect(SCRATCH_LENGTH);
    final long address = Native.address(bytes);

    void erase() {
      int used = bytes.position();
      bytes.clear();
      bytes.put(ZEROS, 0, used).clear();
    }
  }

  private Call() {}

  /**
   * Returns the length written. The key, IV and associated data may be null, and the input may
   * overlap the output. Without a session, the key is expanded for this call alone.
   */
  static int run(
      Session session, int operation, int recipe,
      byte[] key, byte[] iv, byte[] aad, Span input, Span output)
      throws GeneralSecurityException {
    int keyLength = lengthOf(key);
    int ivLength = lengthOf(iv);
    long length = (long) keyLength + ivLength + lengthOf(aad);
    if (length > Integer.MAX_VALUE) {
      throw new OutOfMemoryError("the IV and the associated data come to 2 GiB");
    }
    Scratch scratch = SCRATCH.get();
    ByteBuffer bytes = length > SCRATCH_LENGTH ? ByteBuffer.allocate((int) length) : scratch.bytes;
    byte[] array = bytes == scratch.bytes ? null : bytes.array();
    try {
      append(append(append(bytes, key), iv), aad);
      Span header = Span.unchecked(array, array == null ? scratch.address : 0, (int) length);
      boolean isShort = length + 2L * input.length + MOST_GROWTH <= SCRATCH_LENGTH;
      if (!isShort || input.array == null || output.array == null) {
        int result = cross(session, operation, recipe, header, keyLength, ivLength, input, output);
        if (result == -Library.STATUS_OVERLAP) {
          // Only the native side sees every overlap: on Android a direct buffer is an array too.
          Span copy = input.copy(0);
          result = cross(session, operation, recipe, header, keyLength, ivLength, copy, output);
          Span.erase(copy.array);
        }
        return Native.check(result);
      }
      // The scratch gets the input after the header, and then the output.
      int end = bytes.put(input.array, (int) input.at, input.length).position();
      Span from = Span.unchecked(null, scratch.address + length, input.length);
      int room = Math.min(output.length, SCRATCH_LENGTH - end);
      Span to = Span.unchecked(null, scratch.address + end, room);
      int result =
          Native.check(cross(session, operation, recipe, header, keyLength, ivLength, from, to));
      // Some operations answer with a number, and are given no room.
      bytes.get(output.array, (int) output.at, Math.min(result, output.length));
      return result;
    } finally {
      scratch.erase();
      if (array != null) {
        Span.erase(array);
      }
    }
  }

  private static int lengthOf(byte[] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static ByteBuffer append(ByteBuffer buffer, byte[] bytes) {
    return lengthOf(bytes) == 0 ? buffer : buffer.put(bytes);
  }

  /** The header is the key, the IV and the associated data, in that order. */
  private static int cross(
      Session session, int operation, int recipe,
      Span header, int keyLength, int ivLength, Span input, Span output) {
    return Native.run(
        session == null ? null : session.owner, session == null ? 0 : session.address,
        operation, recipe,
        header.array, header.at, keyLength, ivLength, header.length,
        input.array, input.at, input.length, input.array == output.array,
        output.array, output.at, output.length);
  }
}
