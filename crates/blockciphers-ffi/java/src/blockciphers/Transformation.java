package blockciphers;

import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import javax.crypto.NoSuchPaddingException;

/**
 * What a name such as {@code AES/CBC/PKCS5Padding} means. Android parses the name again at every
 * {@code init}, so each answer is remembered.
 */
final class Transformation {
  final BlockCiphersProvider provider;

  /** As other providers know it. */
  final String name;

  final Family family;
  final Mode mode;
  final Padding padding;

  private final ConcurrentMap<String, Transformation> modes = new ConcurrentHashMap<>();
  private final ConcurrentMap<String, Transformation> paddings = new ConcurrentHashMap<>();

  /** For keys of 16, 24 and 32 bytes: one more than the recipe, or zero until it is known. */
  private final AtomicIntegerArray recipes = new AtomicIntegerArray(3);

  /** With PKCS#7 if the mode takes a padding. */
  Transformation(BlockCiphersProvider provider, String name, Family family, Mode mode) {
    this(provider, name, family, mode, mode.rules.takesPadding ? Padding.PKCS7 : Padding.NONE);
  }

  Transformation(
      BlockCiphersProvider provider, String name, Family family, Mode mode, Padding padding) {
    this.provider = provider;
    this.name = name;
    this.family = family;
    this.mode = mode;
    this.padding = padding;
  }

  Transformation withMode(String modeName) throws NoSuchAlgorithmException {
    Transformation known = modes.get(modeName);
    if (known == null) {
      Mode wanted = Mode.named(modeName, family);
      // A name such as AESWrap has its mode already, and "ECB" after it means nothing.
      if (mode.wraps() && wanted != mode && wanted != Mode.ECB) {
        throw new NoSuchAlgorithmException("key wrap has no mode " + modeName);
      }
      Mode next = mode.wraps() ? mode : wanted;
      known = new Transformation(provider, name + "/" + modeName, family, next);
      modes.put(modeName, known);
    }
    return known;
  }

  Transformation withPadding(String paddingName) throws NoSuchPaddingException {
    Transformation known = paddings.get(paddingName);
    if (known == null) {
      String full = name + "/" + paddingName;
      // BouncyCastle names ciphertext stealing as a padding.
      if (mode == Mode.CBC && paddingName.matches("(?i)WithCTS|CTSPadding|CS3Padding")) {
        known = new Transformation(provider, full, family, Mode.CTS);
      } else if (mode == Mode.CBC && paddingName.equalsIgnoreCase("CS1Padding")) {
        known = new Transformation(provider, full, family, Mode.CS1);
      } else {
        known = new Transformation(provider, full, family, mode, Padding.named(paddingName, mode));
      }
      paddings.put(paddingName, known);
    }
    return known;
  }

  /** For a key length that the family takes. */
  int recipe(int keyLength) {
    int index = keyLength / 8 - 2;
    if (recipes.get(index) == 0) {
      try {
        String cipher = family.cipherFor(keyLength);
        recipes.set(index, 1 + Recipe.of(cipher, mode.id, padding.id, provider.backend));
      } catch (GeneralSecurityException cause) {
        throw new ProviderException(cause.getMessage(), cause);
      }
    }
    return recipes.get(index) - 1;
  }

  /** Returns the length of a ciphertext without its tag. */
  long encryptedLength(long length) {
    if (mode.wraps()) {
      return 8 + (mode == Mode.KWP ? (length + 7) / 8 * 8 : length);
    }
    int block = family.blockLength;
    return padding == Padding.NONE ? length : length - length % block + block;
  }
}
