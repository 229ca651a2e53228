package blockciphers;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Random keys, of the cipher's greatest length unless another is asked for. */
final class ProviderKeyGenerator extends KeyGeneratorSpi {
  private final Family family;
  private int length;
  private SecureRandom random;

  ProviderKeyGenerator(Family family) {
    this.family = family;
    this.length = family.longestKey;
  }

  @Override
  protected void engineInit(SecureRandom source) {
    random = source;
  }

  @Override
  protected void engineInit(int bits, SecureRandom source) {
    if (!family.takesKeyBits(bits)) {
      throw new InvalidParameterException(family.keyRule() + ", not " + bits);
    }
    length = bits / 8;
    random = source;
  }

  @Override
  protected void engineInit(AlgorithmParameterSpec spec, SecureRandom source)
      throws InvalidAlgorithmParameterException {
    throw new InvalidAlgorithmParameterException("a key for " + family.name + " has no parameters");
  }

  @Override
  protected SecretKey engineGenerateKey() {
    if (random == null) {
      random = new SecureRandom();
    }
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    SecretKey key = new SecretKeySpec(bytes, family.name);
    Span.erase(bytes);
    return key;
  }
}
