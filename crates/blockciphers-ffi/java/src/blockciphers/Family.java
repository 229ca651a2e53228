package blockciphers;

import java.security.InvalidKeyException;
import java.security.Key;

/** A cipher under its JCA name, where the key's length chooses among the library's ciphers. */
final class Family {
  static final Family AES = new Family("AES", "aes-", 16, 16, 32);
  static final Family SEED = new Family("SEED", "seed", 16, 16, 16);
  static final Family[] ALL = {
    AES,
    SEED,
    new Family("Rijndael-192", "rijndael192-k", 24, 16, 32),
    new Family("Rijndael-256", "rijndael256-k", 32, 16, 32),
  };

  final String name;
  final int blockLength;
  final int longestKey;
  private final int shortestKey;
  private final String prefix;

  private Family(String name, String prefix, int blockLength, int shortestKey, int longestKey) {
    this.name = name;
    this.prefix = prefix;
    this.blockLength = blockLength;
    this.shortestKey = shortestKey;
    this.longestKey = longestKey;
  }

  /** Returns the same cipher for one key length only, as in {@code AES_256}. */
  Family withKeyBits(int bits) {
    return new Family(name, prefix, blockLength, bits / 8, bits / 8);
  }

  boolean takesKeyBits(long bits) {
    return bits % 64 == 0 && bits >= 8 * shortestKey && bits <= 8 * longestKey;
  }

  String keyRule() {
    String bits = shortestKey == longestKey ? "" + 8 * longestKey : "128, 192 or 256";
    return name + " takes a key of " + bits + " bits";
  }

  String cipherFor(int keyLength) {
    return name.equals(SEED.name) ? prefix : prefix + 8 * keyLength;
  }

  /** Returns what may be the key's own array, as on Android. It must not be written or kept. */
  byte[] bytesOf(Key key) throws InvalidKeyException {
    byte[] bytes = key != null && "RAW".equalsIgnoreCase(key.getFormat()) ? key.getEncoded() : null;
    if (bytes == null) {
      throw new InvalidKeyException("the key is missing, or its bytes cannot be read");
    }
    if (!takesKeyBits(8L * bytes.length)) {
      throw new InvalidKeyException(keyRule() + ", not " + 8L * bytes.length);
    }
    return bytes;
  }
}
