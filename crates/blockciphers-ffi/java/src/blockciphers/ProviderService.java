package blockciphers;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.Arrays;
import java.util.Collections;

/** A service that makes its own objects, so nothing is found by reflection or needs a keep rule. */
final class ProviderService extends Provider.Service {
  private final Transformation transformation;

  ProviderService(String type, Transformation transformation, String... aliases) {
    super(
        transformation.provider,
        type,
        transformation.name,
        BlockCiphersProvider.class.getName(),
        Arrays.asList(aliases),
        // Keys that cannot be read, such as Android's hardware ones, go to their own provider.
        Collections.singletonMap("SupportedKeyFormats", "RAW"));
    this.transformation = transformation;
  }

  @Override
  public Object newInstance(Object unused) throws NoSuchAlgorithmException {
    switch (getType()) {
      case "Cipher":
        Loader.require();
        return new ProviderCipher(transformation);
      case "Mac":
        Loader.require();
        return new ProviderMac(transformation);
      case "KeyGenerator":
        return keyGenerator();
      default:
        boolean hasTag = transformation.mode.hasTag();
        return new ProviderParameters(hasTag ? 0 : transformation.family.blockLength);
    }
  }

  /** Ours is no faster than the one that the app had, and its default length may differ. */
  private Object keyGenerator() throws NoSuchAlgorithmException {
    for (Provider provider : transformation.provider.successors()) {
      Provider.Service theirs = provider.getService(getType(), getAlgorithm());
      if (theirs != null) {
        return theirs.newInstance(null);
      }
    }
    return new ProviderKeyGenerator(transformation.family);
  }
}
