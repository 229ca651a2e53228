package blockciphers;

import java.security.InvalidAlgorithmParameterException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;

/** What {@code Cipher.init} was given besides the key, once it is checked. */
final class Settings {
  /** Null if the mode has none. */
  final byte[] iv;

  final int tagLength;
  final long offset;

  private Settings(byte[] iv, int tagBits, long offset) {
    this.iv = iv;
    this.tagLength = tagBits / 8;
    this.offset = offset;
  }

  static Settings random(Family family, Mode mode, SecureRandom random) {
    byte[] iv = mode.takesIv() ? new byte[mode.usualIvLength(family)] : null;
    if (iv != null) {
      (random == null ? new SecureRandom() : random).nextBytes(iv);
    }
    return new Settings(iv, mode.usualTagBits(), 0);
  }

  static Settings of(Family family, Mode mode, AlgorithmParameterSpec spec)
      throws InvalidAlgorithmParameterException {
    Settings settings;
    if (spec instanceof IvParameterSpec && mode.takesIv()) {
      settings = new Settings(((IvParameterSpec) spec).getIV(), mode.usualTagBits(), 0);
    } else if (spec instanceof GCMParameterSpec && mode.hasTag()) {
      int bits = ((GCMParameterSpec) spec).getTLen();
      if (!mode.takesTagBits(bits)) {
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
    int length = settings.iv.length;
    if (!mode.takesIvLength(length, family)) {
      throw new InvalidAlgorithmParameterException(
          "the IV cannot have " + length + " bytes; " + mode.usualIvLength(family) + " is usual");
    }
    return settings;
  }

  AlgorithmParameterSpec toSpec() {
    return tagLength == 0 ? new IvParameterSpec(iv) : new GCMParameterSpec(8 * tagLength, iv);
  }
}
