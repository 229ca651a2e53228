package blockciphers;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A keyed cipher and mode, for whole messages. Any number of threads may use one at once.
 *
 * <p>The IV is null for ECB and key wrap, the nonce for GCM, CCM and GCM-SIV, and the tweak for
 * XTS, Adiantum and HCTR2. Only the modes with a nonce take associated data, and they append a
 * 16-byte tag. Failures are the exceptions that {@code javax.crypto.Cipher} throws, and leave no
 * plaintext in the output. {@link #close} erases the key, or else the garbage collector does.
 *
 * <p>{@link BlockCiphersProvider} takes messages in pieces.
 */
public final class BlockCipher implements AutoCloseable {
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final int VARIES = -1;

  private final Session session;

  /** The calls in progress, plus CLOSED. */
  private final AtomicInteger state = new AtomicInteger();

  /** How much longer a ciphertext is than its message. With padding, that VARIES. */
  private final int overhead;

  /** Uses the fastest constant-time backend. */
  public BlockCipher(String cipher, String mode, String padding, byte[] key)
      throws GeneralSecurityException {
    this(cipher, mode, padding, key, "auto");
  }

  /**
   * Expands a key.
   *
   * @param cipher such as {@code aes-256}, {@code seed} or {@code rijndael256-k256}
   * @param mode such as {@code gcm}, {@code cbc} or {@code xts}
   * @param padding none, or in ECB, CBC, CFB, OFB and CTR also pkcs7, zero, iso7816, x923 or
   *     iso10126
   * @param key twice the cipher's length for XTS
   * @param backend auto, or one such as {@code table}
   */
  public BlockCipher(String cipher, String mode, String padding, byte[] key, String backend)
      throws GeneralSecurityException {
    int recipe = Recipe.of(cipher, mode, padding, backend);
    session = new Session();
    session.init(Library.INIT, recipe, key);
    int forOneByte = session.number(Library.CIPHERTEXT_LENGTH, 1) - 1;
    int forTwo = session.number(Library.CIPHERTEXT_LENGTH, 2) - 2;
    overhead = forOneByte == forTwo ? forOneByte : VARIES;
  }

  /** Returns the name of the backend that runs. */
  public String getBackend() {
    enter();
    try {
      return session.backend();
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
      return lengthOfCiphertext(length);
    } finally {
      leave();
    }
  }

  /** Encrypts a message that has no associated data. */
  public byte[] encrypt(byte @Nullable [] iv, byte[] plaintext) throws GeneralSecurityException {
    return encrypt(iv, null, plaintext);
  }

  /** Returns the ciphertext. {@code associatedData} may be null. */
  public byte[] encrypt(byte @Nullable [] iv, byte @Nullable [] associatedData, byte[] plaintext)
      throws GeneralSecurityException {
    return run(Library.ENCRYPT, iv, associatedData, plaintext);
  }

  /**
   * Encrypts what remains of {@code input} into {@code output}, advances both, and returns the
   * bytes written. They may be two views of the same memory. Direct buffers are fastest.
   */
  public int encrypt(
      byte @Nullable [] iv, byte @Nullable [] associatedData, ByteBuffer input, ByteBuffer output)
      throws GeneralSecurityException {
    return run(Library.ENCRYPT, iv, associatedData, input, output);
  }

  /** Decrypts a message that has no associated data. */
  public byte[] decrypt(byte @Nullable [] iv, byte[] ciphertext) throws GeneralSecurityException {
    return decrypt(iv, null, ciphertext);
  }

  /** Returns the plaintext. {@code associatedData} may be null. */
  public byte[] decrypt(byte @Nullable [] iv, byte @Nullable [] associatedData, byte[] ciphertext)
      throws GeneralSecurityException {
    return run(Library.DECRYPT, iv, associatedData, ciphertext);
  }

  /** As for encryption. {@code output} needs room for the plaintext, and in KWP its padding. */
  public int decrypt(
      byte @Nullable [] iv, byte @Nullable [] associatedData, ByteBuffer input, ByteBuffer output)
      throws GeneralSecurityException {
    return run(Library.DECRYPT, iv, associatedData, input, output);
  }

  /**
   * Erases the key, once any calls in progress have finished. Later calls throw {@link
   * IllegalStateException}. Closing again does nothing.
   */
  @Override
  public void close() {
    int before;
    do {
      before = state.get();
    } while (!state.compareAndSet(before, before | CLOSED));
    if (before == 0) {
      session.wipe();
    }
  }

  private void enter() {
    int before;
    do {
      before = state.get();
      if (before < 0) {
        throw new IllegalStateException("the cipher is closed");
      }
    } while (!state.compareAndSet(before, before + 1));
  }

  private void leave() {
    if (state.decrementAndGet() == CLOSED) {
      session.wipe();
    }
  }

  private int lengthOfCiphertext(int length) throws GeneralSecurityException {
    boolean isKnown = overhead != VARIES && length <= Integer.MAX_VALUE - overhead;
    return isKnown ? length + overhead : session.number(Library.CIPHERTEXT_LENGTH, length);
  }

  private byte[] run(int operation, byte[] iv, byte[] aad, byte[] input)
      throws GeneralSecurityException {
    enter();
    try {
      int room =
          operation == Library.ENCRYPT
              ? lengthOfCiphertext(input.length)
              : Math.max(0, input.length - Math.max(0, overhead));
      Span output = new Span(new byte[room]);
      return output.keep(session.run(operation, iv, aad, new Span(input), output));
    } finally {
      leave();
    }
  }

  private int run(int operation, byte[] iv, byte[] aad, ByteBuffer input, ByteBuffer output)
      throws GeneralSecurityException {
    if (input == output) {
      throw new IllegalArgumentException("use duplicate() to work in place");
    }
    Span room = Span.writing(output);
    enter();
    try {
      return Span.advance(input, output, session.run(operation, iv, aad, Span.of(input), room));
    } finally {
      leave();
    }
  }
}
