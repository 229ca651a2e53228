package blockciphers;

import java.security.NoSuchAlgorithmException;
import java.util.Locale;

/** The provider's modes, and what each asks of its parameters. */
enum Mode {
  ECB("ecb"),
  CBC("cbc"),
  CTS("cbc-cts"),
  CS1("cbc-cs1"),
  CFB("cfb"),
  CFB8("cfb8"),
  OFB("ofb"),
  OFB8("ofb8"),
  CTR("ctr"),
  GCM("gcm"),
  CCM("ccm"),
  GCM_SIV("gcm-siv"),
  KW("kw"),
  KWP("kwp");

  /** The library's name. */
  final String id;

  final Rules rules;

  Mode(String id) {
    this.id = id;
    rules = Library.rulesOf(id);
  }

  static Mode named(String name, Family family) throws NoSuchAlgorithmException {
    // CFB128 and OFB128 feed back a whole block of that many bits.
    String wanted = name.toLowerCase(Locale.ROOT).replace("fb" + 8 * family.blockLength, "fb");
    wanted = wanted.equals("sic") ? CTR.id : wanted;
    for (Mode mode : values()) {
      if (mode.rules.takes(family) && wanted.equals(mode == CTS ? "cts" : mode.id)) {
        return mode;
      }
    }
    throw new NoSuchAlgorithmException(family.name + " has no mode " + name);
  }

  boolean steals() {
    return this == CTS || this == CS1;
  }

  boolean hasTag() {
    return rules.hasTag();
  }

  boolean wraps() {
    return this == KW || this == KWP;
  }

  boolean needsIv() {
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
    return hasTag() ? 12 : this == KW ? 8 : this == KWP ? 4 : family.blockLength;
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
}
