package blockciphers;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;

/** A key and a message in native memory, and the way that bytes get there and back. */
final class Session {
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

    ByteBuffer fill(byte[] iv, byte[] aad) {
      bytes.clear();
      return aad.length == 0 ? bytes.put(iv) : bytes.put(iv).put(aad);
    }
  }

  /**
   * The native memory is freed when this is collected. Every native call takes it, so that neither
   * a minifier nor a JIT can drop it early. It is as large as that memory, so that the collector
   * feels the true weight.
   */
  private final byte[] owner = new byte[Native.size()];

  private final long address = Reaper.allocate(owner);

  static byte[] names(String cipher, String mode, String padding, String backend) {
    StringBuilder text = new StringBuilder();
    for (String name : new String[] {cipher, mode, padding, backend}) {
      text.append(name.replace('\0', '?')).append('\0');
    }
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** Runs an operation that takes a key. */
  int init(int operation, byte[] names, byte[] key) throws GeneralSecurityException {
    return run(operation, names, null, new Span(key), Span.EMPTY);
  }

  String backend() {
    return Native.backend(owner, address);
  }

  void wipe() {
    Native.wipe(owner, address);
  }

  int number(int operation, long number) throws GeneralSecurityException {
    return Native.check(Native.number(owner, address, operation, number));
  }

  /** Returns the length written. The IV and associated data may be null, and all may overlap. */
  int run(int operation, byte[] iv, byte[] aad, Span input, Span output)
      throws GeneralSecurityException {
    byte[] first = iv == null ? Span.EMPTY.array : iv;
    byte[] second = aad == null ? Span.EMPTY.array : aad;
    long needed = 2L * input.length + MOST_GROWTH + first.length + second.length;
    return Native.check(
        needed <= SCRATCH_LENGTH && input.array != null && output.array != null
            ? runInScratch(
                operation, first, second,
                input.array, (int) input.at, input.length,
                output.array, (int) output.at, output.length)
            : runWhereTheyLie(operation, first, second, input, output));
  }

  /** The scratch gets the IV, the associated data, the input and the output, in that order. */
  private int runInScratch(
      int operation, byte[] iv, byte[] aad,
      byte[] input, int from, int length,
      byte[] output, int to, int room) {
    Scratch scratch = SCRATCH.get();
    ByteBuffer bytes = scratch.fill(iv, aad).put(input, from, length);
    int start = iv.length + aad.length;
    int end = start + length;
    int result =
        Native.run(
            owner, address, operation,
            null, scratch.address, iv.length, start,
            null, scratch.address + start, length, false,
            null, scratch.address + end, Math.min(room, SCRATCH_LENGTH - end));
    // Some operations answer with a number, and are given no room.
    int written = Math.max(0, Math.min(result, room));
    bytes.get(output, to, written);
    bytes.position(start);
    bytes.put(ZEROS, 0, length + written);
    return result;
  }

  private int runWhereTheyLie(int operation, byte[] iv, byte[] aad, Span input, Span output) {
    long parametersLength = (long) iv.length + aad.length;
    Scratch scratch = SCRATCH.get();
    byte[] parameters = null;
    if (parametersLength <= SCRATCH_LENGTH) {
      scratch.fill(iv, aad);
    } else {
      parameters = Arrays.copyOf(iv, (int) Math.min(parametersLength, Integer.MAX_VALUE));
      System.arraycopy(aad, 0, parameters, iv.length, aad.length);
    }
    boolean canShare = input.at == output.at && input.length <= output.length;
    Span source = input.touches(output) && !canShare ? input.copy() : input;
    return Native.run(
        owner, address, operation,
        parameters, parameters == null ? scratch.address : 0, iv.length, (int) parametersLength,
        source.array, source.at, source.length, source.array == output.array,
        output.array, output.at, output.length);
  }
}
