package blockciphers;

import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Locale;
import javax.crypto.Cipher;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.interfaces.PBEKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * One call of {@code Cipher.init}, which we serve or pass to the providers installed after ours.
 *
 * <p>{@code Cipher} cannot be left to pass it on. Android 5 never tries another provider, and the
 * JDK does so only on an object's first use.
 */
final class Init {
  final Key key;
  private final int purpose;
  private final AlgorithmParameterSpec spec;
  private final AlgorithmParameters parameters;
  private final SecureRandom random;

  /** At least one of the spec and the parameters is null. */
  Init(
      int purpose, Key key,
      AlgorithmParameterSpec spec, AlgorithmParameters parameters, SecureRandom random) {
    this.purpose = purpose;
    this.key = key;
    this.spec = spec;
    this.parameters = parameters;
    this.random = random;
  }

  /** Returns the same call, with nothing in it that the app owns. */
  Init copy(byte[] keyBytes, byte[] iv) {
    AlgorithmParameterSpec ivSpec = iv == null ? null : new IvParameterSpec(iv);
    return new Init(purpose, new SecretKeySpec(keyBytes, "AES"), ivSpec, null, null);
  }

  boolean encrypts() {
    return purpose == Cipher.ENCRYPT_MODE || purpose == Cipher.WRAP_MODE;
  }

  Settings settings(Transformation transformation) throws InvalidAlgorithmParameterException {
    Mode mode = transformation.mode;
    AlgorithmParameterSpec given = parameters == null ? spec : Settings.specOf(parameters, mode);
    if (given != null) {
      return Settings.of(transformation.family, mode, given);
    }
    if (!encrypts() && mode.needsIv()) {
      throw new InvalidAlgorithmParameterException("decryption needs the IV");
    }
    return Settings.random(transformation.family, mode, random);
  }

  /** Whether we could serve it, but another provider might give the app another result. */
  boolean isAmbiguous(Transformation transformation) {
    // BouncyCastle's keys for PBEWITHSHA256AND256BITAES-CBC-BC carry an IV that we cannot see.
    boolean mayCarryIv =
        key instanceof PBEKey
            && !String.valueOf(key.getAlgorithm()).toUpperCase(Locale.ROOT).startsWith("PBKDF2");
    // Under the object identifiers of ECB and CBC, BouncyCastle pads and the JDK does not.
    boolean mayNotPad =
        transformation.mode.rules.takesPadding && Character.isDigit(transformation.name.charAt(0));
    // With a short tag we hold a message to the limits of SP 800-38D, and others do not.
    boolean isLimited =
        transformation.mode == Mode.GCM
            && spec instanceof GCMParameterSpec
            && ((GCMParameterSpec) spec).getTLen() < 96;
    return mayCarryIv || mayNotPad || isLimited;
  }

  /**
   * Returns the first later provider's cipher that accepts this, or null if none has the name. If
   * all refuse, it throws the first refusal. The last cipher is used again if it can be, so that
   * it can notice a repeated nonce.
   */
  Cipher passOn(Transformation transformation, Cipher last)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    GeneralSecurityException refusal = null;
    for (Provider provider : transformation.provider.successors()) {
      try {
        boolean isLast = last != null && last.getProvider() == provider;
        return applyTo(isLast ? last : Cipher.getInstance(transformation.name, provider));
      } catch (NoSuchAlgorithmException | NoSuchPaddingException | RuntimeException notThisOne) {
        // Cipher passes over a provider that fails in these ways too.
      } catch (InvalidKeyException | InvalidAlgorithmParameterException refused) {
        refusal = refusal == null ? refused : refusal;
      }
    }
    if (refusal instanceof InvalidKeyException) {
      throw (InvalidKeyException) refusal;
    } else if (refusal != null) {
      throw (InvalidAlgorithmParameterException) refusal;
    }
    return null;
  }

  private Cipher applyTo(Cipher cipher)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    if (parameters != null) {
      cipher.init(purpose, key, parameters, random);
    } else if (spec != null) {
      cipher.init(purpose, key, spec, random);
    } else {
      cipher.init(purpose, key, random);
    }
    return cipher;
  }
}
