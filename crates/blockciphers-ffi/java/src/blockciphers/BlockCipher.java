package blockciphers;

import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import javax.crypto.AEADBadTagException;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;

/**
 * A keyed cipher and mode, for whole messages. Any number of threads may use one at once.
 *
 * <p>The IV is null for ECB, the nonce for GCM, and the tweak for XTS and Adiantum. Only GCM takes
 * associated data, and it appends a 16-byte tag. Failures are the exceptions that {@code
 * javax.crypto.Cipher} throws. Only {@link #close} erases the key.
 */
public final class BlockCipher implements AutoCloseable {
  static {
    System.loadLibrary("blockciphers");
  }

  // Status codes, as in blockciphers.h.
  private static final int UNKNOWN_CIPHER = 4;
  private static final int UNKNOWN_MODE = 5;
  private static final int UNKNOWN_PADDING = 6;
  private static final int UNKNOWN_BACKEND = 7;
  private static final int BACKEND_UNAVAILABLE = 8;
  private static final int KEY_LENGTH = 10;
  private static final int EQUAL_KEYS = 11;
  private static final int DATA_LENGTH = 13;
  private static final int BUFFER_TOO_SMALL = 14;
  private static final int BAD_PADDING = 15;
  private static final int AUTHENTICATION = 16;
  private static final int NO_MEMORY = Integer.MIN_VALUE;

  private static final int SCRATCH_LENGTH = 512;
  private static final byte[] EMPTY = {};
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final AtomicIntegerFieldUpdater<BlockCipher> STATE =
      AtomicIntegerFieldUpdater.newUpdater(BlockCipher.class, "state");

  /** The native context. The garbage collector frees it, so no call can outlive it. */
  private final ByteBuffer memory = ByteBuffer.allocateDirect(contextSize());

  private final long context = address(memory);
  private final boolean preservesLength;

  /** For short messages, since copying them costs less than pinning their arrays. */
  private final ByteBuffer scratch = ByteBuffer.allocateDirect(SCRATCH_LENGTH);

  private final long scratchAddress = address(scratch);

  /** The calls in progress, plus CLOSED. Updating it after a call also keeps this reachable. */
  private volatile int state;

  /** Uses the fastest constant-time backend. */
  public BlockCipher(String cipher, String mode, String padding, byte[] key)
      throws GeneralSecurityException {
    this(cipher, mode, padding, key, "auto");
  }

  /**
   * Expands a key.
   *
   * @param cipher such as {@code aes-256}, {@code seed} or {@code rijndael256-k256}
   * @param mode ecb, cbc, cfb, ofb, ctr, xts, gcm or adiantum
   * @param padding none, or for ECB and CBC also pkcs7, zero, iso7816 or x923
   * @param key twice the cipher's length for XTS
   * @param backend auto, or one such as {@code table}
   */
  public BlockCipher(String cipher, String mode, String padding, byte[] key, String backend)
      throws GeneralSecurityException {
    StringBuilder text = new StringBuilder();
    for (String name : new String[] {cipher, mode, padding, backend}) {
      text.append(name.replace('\0', '?')).append('\0');
    }
    byte[] names = text.toString().getBytes(StandardCharsets.UTF_8);
    byte[] arguments = concatenate(names, key);
    try {
      check(init(context, arguments, names.length, arguments.length));
    } finally {
      Arrays.fill(arguments, (byte) 0);
    }
    preservesLength = paddedLength(context, 1) == 1;
  }

  /** Returns the name of the backend that runs. */
  public String getBackend() {
    enter();
    try {
      return backend(context);
    } finally {
      leave();
    }
  }

  /** Returns the length of the ciphertext of a message this long. */
  public int ciphertextLength(int length) throws GeneralSecurityException {
    if (length < 0) {
      throw new IllegalArgumentException("a length cannot be negative");
    }
    enter();
    try {
      return preservesLength ? length : check(paddedLength(context, length));
    } finally {
      leave();
    }
  }

  /** Encrypts a message that has no associated data. */
  public byte[] encrypt(byte[] iv, byte[] plaintext) throws GeneralSecurityException {
    return encrypt(iv, null, plaintext);
  }

  /** Returns the ciphertext. {@code associatedData} may be null. */
  public byte[] encrypt(byte[] iv, byte[] associatedData, byte[] plaintext)
      throws GeneralSecurityException {
    int length = plaintext.length;
    int capacity = preservesLength ? length : ciphertextLength(length);
    return run(true, iv, associatedData, plaintext, capacity);
  }

  /**
   * Encrypts what remains of {@code input} into {@code output}, advances both, and returns the
   * bytes written. They may be two views of the same memory. Direct buffers are fastest.
   */
  public int encrypt(byte[] iv, byte[] associatedData, ByteBuffer input, ByteBuffer output)
      throws GeneralSecurityException {
    return run(true, iv, associatedData, input, output, ciphertextLength(input.remaining()));
  }

  /** Decrypts a message that has no associated data. */
  public byte[] decrypt(byte[] iv, byte[] ciphertext) throws GeneralSecurityException {
    return decrypt(iv, null, ciphertext);
  }

  /** Returns the plaintext. {@code associatedData} may be null. */
  public byte[] decrypt(byte[] iv, byte[] associatedData, byte[] ciphertext)
      throws GeneralSecurityException {
    return run(false, iv, associatedData, ciphertext, ciphertext.length);
  }

  /** As for encryption. {@code output} needs as much room as {@code input} takes. */
  public int decrypt(byte[] iv, byte[] associatedData, ByteBuffer input, ByteBuffer output)
      throws GeneralSecurityException {
    return run(false, iv, associatedData, input, output, input.remaining());
  }

  /**
   * Erases the key, once any calls in progress have finished. Later calls throw {@link
   * IllegalStateException}. Closing again does nothing.
   */
  @Override
  public void close() {
    int before;
    do {
      before = state;
    } while (!STATE.compareAndSet(this, before, before | CLOSED));
    if (before == 0) {
      erase();
    }
  }

  /** Returns whether no other call was in progress. Only such a call may use the scratch. */
  private boolean enter() {
    int before;
    do {
      before = state;
      if (before < 0) {
        throw new IllegalStateException("the cipher is closed");
      }
    } while (!STATE.compareAndSet(this, before, before + 1));
    return before == 0;
  }

  private void leave() {
    if (STATE.decrementAndGet(this) == CLOSED) {
      erase();
    }
  }

  private void erase() {
    wipe(context);
    scratch.clear();
    scratch.put(new byte[SCRATCH_LENGTH]);
    // Keeps this, and so the memory, reachable until the wipe has returned.
    state = CLOSED;
  }

  private byte[] run(boolean encrypt, byte[] iv, byte[] aad, byte[] input, int capacity)
      throws GeneralSecurityException {
    int ivLength = iv == null ? 0 : iv.length;
    byte[] both = parameters(iv, aad);
    int start = both.length;
    boolean alone = enter();
    try {
      if (alone && capacity <= SCRATCH_LENGTH - start) {
        scratch.clear();
        scratch.put(both).put(input);
        long at = scratchAddress + start;
        int size = apply(context, encrypt, null, ivLength, start, null, at, input.length, capacity);
        byte[] output = new byte[check(size)];
        scratch.position(start);
        scratch.get(output);
        return output;
      }
      byte[] data = Arrays.copyOf(input, capacity);
      int size = apply(context, encrypt, both, ivLength, start, data, 0, input.length, capacity);
      if (check(size) == capacity) {
        return data;
      }
      byte[] output = Arrays.copyOf(data, size);
      Arrays.fill(data, (byte) 0);
      return output;
    } finally {
      leave();
    }
  }

  private int run(
      boolean encrypt, byte[] iv, byte[] aad, ByteBuffer input, ByteBuffer output, int capacity)
      throws GeneralSecurityException {
    if (input == output) {
      throw new IllegalArgumentException("use duplicate() to work in place");
    }
    if (output.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    int start = output.position();
    if (output.limit() - start < capacity) {
      throw new ShortBufferException("the output needs room for " + capacity + " bytes");
    }
    int ivLength = iv == null ? 0 : iv.length;
    // The output could be a view of these, and the copy below would then change them.
    byte[] both = parameters(iv, aad).clone();
    int length = input.remaining();
    boolean direct = output.isDirect();
    long at = start + (direct ? address(output) : output.arrayOffset());
    byte[] array = direct ? null : output.array();
    enter();
    try {
      output.duplicate().put(input.duplicate());
      int size = apply(context, encrypt, both, ivLength, both.length, array, at, length, capacity);
      output.position(start + check(size));
      input.position(input.limit());
      return size;
    } finally {
      leave();
    }
  }

  /** Returns the IV and then the associated data. */
  private static byte[] parameters(byte[] iv, byte[] aad) {
    byte[] first = iv == null ? EMPTY : iv;
    return aad == null ? first : concatenate(first, aad);
  }

  private static byte[] concatenate(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  private static int check(int result) throws GeneralSecurityException {
    if (result >= 0) {
      return result;
    }
    if (result == NO_MEMORY) {
      throw new OutOfMemoryError();
    }
    String message = message(-result);
    switch (-result) {
      case UNKNOWN_CIPHER:
      case UNKNOWN_MODE:
      case UNKNOWN_BACKEND:
      case BACKEND_UNAVAILABLE:
        throw new NoSuchAlgorithmException(message);
      case UNKNOWN_PADDING:
        throw new NoSuchPaddingException(message);
      case KEY_LENGTH:
      case EQUAL_KEYS:
        throw new InvalidKeyException(message);
      case DATA_LENGTH:
        throw new IllegalBlockSizeException(message);
      case BUFFER_TOO_SMALL:
        throw new ShortBufferException(message);
      case BAD_PADDING:
        throw new BadPaddingException(message);
      case AUTHENTICATION:
        throw new AEADBadTagException(message);
      default:
        throw new InvalidAlgorithmParameterException(message);
    }
  }

  private static native int contextSize();

  private static native long address(ByteBuffer direct);

  private static native int init(long context, byte[] arguments, int keyStart, int length);

  private static native void wipe(long context);

  private static native String backend(long context);

  private static native String message(int status);

  private static native int paddedLength(long context, int length);

  private static native int apply(
      long context,
      boolean encrypt,
      byte[] parameters,
      int ivLength,
      int parametersLength,
      byte[] array,
      long offset,
      int length,
      int capacity);
}
