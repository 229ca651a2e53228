package blockciphers;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.SecretKeySpec;

/** {@code Cipher.wrap} and {@code unwrap}: a key's encoding as a message, in any mode. */
final class KeyWrapping {
  private KeyWrapping() {}

  static byte[] wrap(OwnCipher cipher, byte[] bytes)
      throws IllegalBlockSizeException, InvalidKeyException {
    if (bytes == null || bytes.length == 0) {
      throw new InvalidKeyException("the key's bytes cannot be read");
    }
    try {
      return cipher.finish(new Span(bytes));
    } catch (BadPaddingException cause) {
      throw new ProviderException(cause);
    }
  }

  static Key unwrap(OwnCipher cipher, byte[] wrapped, String algorithm, int kind)
      throws InvalidKeyException, NoSuchAlgorithmException {
    byte[] bytes = Span.EMPTY.array;
    try {
      bytes = cipher.finish(new Span(wrapped));
      if (bytes.length == 0) {
        throw new InvalidKeyException("cannot unwrap the key: it is empty");
      }
      if (kind == Cipher.SECRET_KEY) {
        return new SecretKeySpec(bytes, algorithm);
      }
      KeyFactory factory = KeyFactory.getInstance(algorithm);
      return kind == Cipher.PRIVATE_KEY
          ? factory.generatePrivate(new PKCS8EncodedKeySpec(bytes))
          : factory.generatePublic(new X509EncodedKeySpec(bytes));
    } catch (IllegalBlockSizeException | BadPaddingException | InvalidKeySpecException cause) {
      throw new InvalidKeyException("cannot unwrap the key: " + cause.getMessage(), cause);
    } finally {
      Span.erase(bytes);
    }
  }

  /** Returns the IV that RFC 3394 or RFC 5649 uses when none is given. */
  static byte[] defaultIv(Mode mode) {
    byte a6 = (byte) 0xa6;
    return mode == Mode.KW
        ? new byte[] {a6, a6, a6, a6, a6, a6, a6, a6}
        : new byte[] {a6, 0x59, 0x59, a6};
  }
}
