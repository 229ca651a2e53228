package blockciphers;

import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.InvalidParameterSpecException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;

/** What {@code Cipher.init} was given besides the key, once it is checked. */
final class Settings {
  private static final Settings NONE = new Settings(null, 0, 0);

  /** Our own copy, or null if there is none. */
  final byte[] iv;

  final int tagLength;
  final long offset;

  private Settings(byte[] iv, int tagBits, long offset) {
    // A subclass of a spec may hand out its own array, and change it later.
    this.iv = iv == null ? null : iv.clone();
    this.tagLength = tagBits / 8;
    this.offset = offset;
  }

  static Settings random(Family family, Mode mode, SecureRandom random) {
    if (!mode.needsIv()) {
      return NONE;
    }
    byte[] iv = new byte[mode.usualIvLength(family)];
    (random == null ? new SecureRandom() : random).nextBytes(iv);
    return new Settings(iv, mode.usualTagBits(), 0);
  }

  static Settings of(Family family, Mode mode, AlgorithmParameterSpec spec)
      throws InvalidAlgorithmParameterException {
    Settings settings;
    if (spec instanceof IvParameterSpec && mode != Mode.ECB) {
      settings = new Settings(((IvParameterSpec) spec).getIV(), mode.usualTagBits(), 0);
    } else if (spec instanceof GCMParameterSpec && mode.hasTag()) {
      int bits = ((GCMParameterSpec) spec).getTLen();
      if (!mode.rules.takesTagBits(bits)) {
        throw new InvalidAlgorithmParameterException(mode.id + " has no tag of " + bits + " bits");
      }
      settings = new Settings(((GCMParameterSpec) spec).getIV(), bits, 0);
    } else if (spec instanceof SeekParameterSpec && mode == Mode.CTR) {
      SeekParameterSpec seek = (SeekParameterSpec) spec;
      settings = new Settings(seek.getIV(), 0, seek.getOffset());
    } else {
      String kind = spec.getClass().getName();
      throw new InvalidAlgorithmParameterException(mode.id + " does not take a " + kind);
    }
    int length = settings.iv == null ? 0 : settings.iv.length;
    if (!mode.takesIvLength(length, family)) {
      throw new InvalidAlgorithmParameterException(
          "the IV cannot have " + length + " bytes; " + mode.usualIvLength(family) + " is usual");
    }
    return settings;
  }

  /** Returns the spec that {@link #of} wants, from any provider's parameters. */
  static AlgorithmParameterSpec specOf(AlgorithmParameters parameters, Mode mode)
      throws InvalidAlgorithmParameterException {
    try {
      try {
        if (mode.hasTag()) {
          return parameters.getParameterSpec(GCMParameterSpec.class);
        }
      } catch (InvalidParameterSpecException onlyAnIv) {
        // Android 6 gives a GCM nonce as plain AES parameters.
      }
      return parameters.getParameterSpec(IvParameterSpec.class);
    } catch (InvalidParameterSpecException cause) {
      throw new InvalidAlgorithmParameterException("the parameters are for another mode", cause);
    }
  }

  AlgorithmParameterSpec toSpec() {
    return tagLength == 0 ? new IvParameterSpec(iv) : new GCMParameterSpec(8 * tagLength, iv);
  }
}
