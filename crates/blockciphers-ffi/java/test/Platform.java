import java.security.Provider;
import java.security.Security;
import java.util.Arrays;
import javax.crypto.Cipher;
import org.conscrypt.Conscrypt;

/** Whose {@code javax.crypto} this JVM was started with. */
enum Platform {
  Jdk("checkCryptoPerm"),
  Android10("getCurrentSpi"),
  Api21("checkInputOffsetAndCount");

  static final Platform CURRENT = valueOf(System.getProperty("platform"));

  static {
    if (!CURRENT.isLoaded()) {
      throw new AssertionError("Cipher is not " + CURRENT + "'s");
    }
  }

  /** A method that only this platform's Cipher has. */
  private final String witness;

  Platform(String witness) {
    this.witness = witness;
  }

  private boolean isLoaded() {
    return Arrays.stream(Cipher.class.getDeclaredMethods())
        .anyMatch(method -> method.getName().equals(witness));
  }

  /** Android's second provider, whose password keys hand out their own arrays. */
  static Provider androidsBouncyCastle() {
    return new com.android.internal.org.bouncycastle.jce.provider.BouncyCastleProvider();
  }

  /** Installs what an app finds on this platform, and returns a way to undo that. */
  Runnable installProviders() {
    Provider sunJce = Security.getProvider("SunJCE");
    int position = Arrays.asList(Security.getProviders()).indexOf(sunJce) + 1;
    if (this == Jdk) {
      Security.addProvider(new org.bouncycastle.jce.provider.BouncyCastleProvider());
    } else {
      Security.removeProvider("SunJCE");
      Security.insertProviderAt(Conscrypt.newProvider(), 1);
      Security.insertProviderAt(androidsBouncyCastle(), 2);
    }
    return () -> {
      Security.removeProvider("Conscrypt");
      Security.removeProvider("BC");
      Security.insertProviderAt(sunJce, position);
    };
  }
}
