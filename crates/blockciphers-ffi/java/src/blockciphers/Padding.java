package blockciphers;

import java.util.Locale;
import javax.crypto.NoSuchPaddingException;

/** The provider's paddings. */
enum Padding {
  NONE("none", "NOPADDING"),
  PKCS7("pkcs7", "PKCS5PADDING", "PKCS7PADDING"),
  ISO10126("iso10126", "ISO10126PADDING", "ISO10126-2PADDING"),
  ISO7816("iso7816", "ISO7816-4PADDING", "ISO9797-1PADDING"),
  X923("x923", "X9.23PADDING", "X923PADDING"),
  /** As in BouncyCastle, it adds at least one zero. The library's may add none. */
  ZERO_BYTE("zero", "ZEROBYTEPADDING");

  /** The library's name. */
  final String id;

  private final String[] names;

  Padding(String id, String... names) {
    this.id = id;
    this.names = names;
  }

  static Padding named(String name, Mode mode) throws NoSuchPaddingException {
    String wanted = name.toUpperCase(Locale.ROOT);
    for (Padding padding : values()) {
      for (String known : padding.names) {
        if (known.equals(wanted) && (padding == NONE || mode.rules.allowsPadding)) {
          return padding;
        }
      }
    }
    throw new NoSuchPaddingException(mode.id + " does not take " + name);
  }
}
