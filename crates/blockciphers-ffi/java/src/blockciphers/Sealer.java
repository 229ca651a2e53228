package blockciphers;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import org.jspecify.annotations.Nullable;

/**
 * Seals fields and messages with XAES-256-GCM, under one key for life. Any number of threads may
 * use one at once. A sealed message is a random nonce, the ciphertext and a tag: 40 bytes longer.
 */
public final class Sealer implements AutoCloseable {
  private static final int NONCE_LENGTH = 24;
  private static final int OVERHEAD = NONCE_LENGTH + 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final BlockCipher cipher;

  /** Takes 32 random bytes, such as {@link #randomKey} makes. */
  public Sealer(byte[] key) throws GeneralSecurityException {
    cipher = new BlockCipher("aes-256", "xaes-gcm", "none", key);
  }

  /** Returns a new key. */
  public static byte[] randomKey() {
    return random(32);
  }

  /** {@code associatedData}, such as the field's name, is authenticated and not stored. */
  public byte[] seal(byte[] message, byte @Nullable [] associatedData)
      throws GeneralSecurityException {
    byte[] nonce = random(NONCE_LENGTH);
    byte[] sealed = Arrays.copyOf(nonce, cipher.ciphertextLength(message.length) + NONCE_LENGTH);
    cipher.encrypt(nonce, associatedData, ByteBuffer.wrap(message), afterNonce(sealed));
    return sealed;
  }

  /** Returns the message, or throws {@link AEADBadTagException}. */
  public byte[] open(byte[] sealed, byte @Nullable [] associatedData)
      throws GeneralSecurityException {
    if (sealed.length < OVERHEAD) {
      throw new AEADBadTagException("a sealed message has at least " + OVERHEAD + " bytes");
    }
    byte[] message = new byte[sealed.length - OVERHEAD];
    byte[] nonce = Arrays.copyOf(sealed, NONCE_LENGTH);
    cipher.decrypt(nonce, associatedData, afterNonce(sealed), ByteBuffer.wrap(message));
    return message;
  }

  /** Erases the key, once any calls in progress have finished. */
  @Override
  public void close() {
    cipher.close();
  }

  private static ByteBuffer afterNonce(byte[] sealed) {
    return ByteBuffer.wrap(sealed, NONCE_LENGTH, sealed.length - NONCE_LENGTH);
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
