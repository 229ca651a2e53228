package blockciphers;

/** The library's operations, statuses and rules. {@code cargo xtask header} writes this file. */
final class Library {
  static final int ENCRYPT = 0;
  static final int DECRYPT = 1;
  static final int FIND_RECIPE = 2;
  static final int INIT = 3;
  static final int START_ENCRYPTING = 4;
  static final int START_DECRYPTING = 5;
  static final int UPDATE = 6;
  static final int FINISH = 7;
  static final int MAC_INIT = 8;
  static final int MAC_UPDATE = 9;
  static final int MAC_FINISH = 10;
  static final int CIPHERTEXT_LENGTH = 11;
  static final int UPDATE_LENGTH = 12;
  static final int SEEK = 13;

  static final int STATUS_OK = 0;
  static final int STATUS_NULL_POINTER = 1;
  static final int STATUS_OVERLAP = 2;
  static final int STATUS_BAD_CONTEXT = 3;
  static final int STATUS_UNKNOWN_CIPHER = 4;
  static final int STATUS_UNKNOWN_MODE = 5;
  static final int STATUS_UNKNOWN_PADDING = 6;
  static final int STATUS_UNKNOWN_BACKEND = 7;
  static final int STATUS_BACKEND_UNAVAILABLE = 8;
  static final int STATUS_UNSUPPORTED = 9;
  static final int STATUS_KEY_LENGTH = 10;
  static final int STATUS_EQUAL_KEYS = 11;
  static final int STATUS_IV_LENGTH = 12;
  static final int STATUS_DATA_LENGTH = 13;
  static final int STATUS_BUFFER_TOO_SMALL = 14;
  static final int STATUS_BAD_PADDING = 15;
  static final int STATUS_AUTHENTICATION = 16;
  static final int STATUS_TAG_LENGTH = 17;
  static final int STATUS_BAD_SECRET = 18;
  static final int STATUS_WRONG_SECRET = 19;
  static final int STATUS_NOT_ENCRYPTED = 20;
  static final int STATUS_NEWER_FORMAT = 21;
  static final int STATUS_DAMAGED = 22;
  static final int STATUS_CUT_SHORT = 23;
  static final int STATUS_TOO_MUCH_MEMORY = 24;
  static final int STATUS_OUT_OF_MEMORY = 25;
  static final int STATUS_INSECURE_CIPHER = 26;
  static final int STATUS_NO_RANDOMNESS = 27;
  static final int STATUS_DAMAGED_OR_CUT_SHORT = 28;
  static final int STATUS_INPUT_CHANGED = 29;
  static final int STATUS_OUTPUT_EXISTS = 30;
  static final int STATUS_CANNOT_READ = 31;
  static final int STATUS_CANNOT_WRITE = 32;
  static final int STATUS_CANCELLED = 33;

  private Library() {}

  static Rules rulesOf(String mode) {
    switch (mode) {
      case "ecb": return new Rules(true, true, true, true);
      case "cbc": return new Rules(true, true, true, true);
      case "cfb": return new Rules(false, true, true, true);
      case "ofb": return new Rules(false, true, true, true);
      case "ctr": return new Rules(false, true, true, true);
      case "xts": return new Rules(false, false, true, false);
      case "gcm": return new Rules(false, false, true, false, 4, 8, 12, 13, 14, 15, 16);
      case "adiantum": return new Rules(false, false, false, false);
      case "cfb8": return new Rules(false, false, true, true);
      case "cbc-cts": return new Rules(false, false, true, true);
      case "ctr32": return new Rules(false, true, true, true);
      case "ctr-le": return new Rules(false, true, true, true);
      case "ccm": return new Rules(false, false, true, false, 4, 6, 8, 10, 12, 14, 16);
      case "gcm-siv": return new Rules(false, false, false, false, 16);
      case "kw": return new Rules(false, false, true, false);
      case "kwp": return new Rules(false, false, true, false);
      case "hctr2": return new Rules(false, false, false, false);
      case "cbc-cs1": return new Rules(false, false, true, true);
      case "ofb8": return new Rules(false, false, true, true);
      case "xaes-gcm": return new Rules(false, false, false, false, 16);
      case "adiantum20": return new Rules(false, false, false, false);
      default: throw new IllegalArgumentException(mode);
    }
  }
}
