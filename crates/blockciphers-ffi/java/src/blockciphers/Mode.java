package blockciphers;

import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import javax.crypto.NoSuchPaddingException;

/** The provider's modes, and what each asks of its parameters. */
enum Mode {
  ECB("ecb"),
  CBC("cbc"),
  CTS("cbc-cts"),
  CFB("cfb"),
  CFB8("cfb8"),
  OFB("ofb"),
  CTR("ctr"),
  GCM("gcm"),
  CCM("ccm"),
  GCM_SIV("gcm-siv"),
  KW("kw"),
  KWP("kwp");

  /** The library's name. */
  final String id;

  Mode(String id) {
    this.id = id;
  }

  static Mode named(String name, Family family) throws NoSuchAlgorithmException {
    // CFB128 and OFB128 feed back a whole block of that many bits.
    String wanted = name.toLowerCase(Locale.ROOT).replace("fb" + 8 * family.blockLength, "fb");
    for (Mode mode : values()) {
      boolean fits = family.blockLength == 16 || !(mode.hasTag() || mode.wraps());
      boolean isDefined = fits && (mode != GCM_SIV || family.name.equals("AES"));
      if (isDefined && wanted.equals(mode == CTS ? "cts" : mode.id)) {
        return mode;
      }
    }
    throw new NoSuchAlgorithmException(family.name + " has no mode " + name);
  }

  /** Returns the library's name for a padding. */
  String padding(String name) throws NoSuchPaddingException {
    String wanted = name.toUpperCase(Locale.ROOT);
    if (wanted.equals("NOPADDING")) {
      return "none";
    }
    switch (this == ECB || this == CBC ? wanted : "") {
      case "PKCS5PADDING":
      case "PKCS7PADDING":
        return "pkcs7";
      case "ISO10126PADDING":
        return "iso10126";
      case "ISO7816-4PADDING":
        return "iso7816";
      case "X9.23PADDING":
        return "x923";
      default:
        throw new NoSuchPaddingException(id + " does not take " + name);
    }
  }

  boolean hasTag() {
    return this == GCM || this == CCM || this == GCM_SIV;
  }

  boolean wraps() {
    return this == KW || this == KWP;
  }

  boolean takesIv() {
    return this != ECB && !wraps();
  }

  /** Whether a nonce that is used twice gives away the messages. */
  boolean needsFreshNonce() {
    return this == GCM || this == CCM;
  }

  /** Whether output may be given before the end. Plaintext waits for its tag. */
  boolean streams(boolean encrypts) {
    return this == GCM ? encrypts : !hasTag() && !wraps();
  }

  int usualIvLength(Family family) {
    return hasTag() ? 12 : family.blockLength;
  }

  boolean takesIvLength(int length, Family family) {
    if (this == GCM) {
      return length > 0;
    }
    return this == CCM ? length >= 7 && length <= 13 : length == usualIvLength(family);
  }

  /** BouncyCastle, which apps use for CCM, defaults to 64 bits there. */
  int usualTagBits() {
    return this == CCM ? 64 : hasTag() ? 128 : 0;
  }

  boolean takesTagBits(int bits) {
    int least = this == GCM ? 96 : this == CCM ? 32 : 128;
    return hasTag() && bits >= least && bits <= 128 && bits % (this == CCM ? 16 : 8) == 0;
  }
}
