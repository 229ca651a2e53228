package blockciphers;

import java.io.IOException;

/** Why a file could not be encrypted or decrypted, when its streams are not at fault. */
public final class EncryptedFileException extends IOException {
  private static final long serialVersionUID = 1;

  /** The numbers are the status codes in blockciphers.h. */
  public enum Reason {
    /** The password or the token is wrong, or the file needs one that was not given. */
    WRONG_SECRET(19),
    NOT_ENCRYPTED(20),
    NEWER_FORMAT(21),
    DAMAGED(22),
    /** The file is cut short, or its last segment is damaged. The format cannot tell which. */
    CUT_SHORT(23),
    /** The file asks for more than {@link FileOptions#maxMemoryKib}. */
    TOO_MUCH_MEMORY(24),
    OUT_OF_MEMORY(25),
    NO_RANDOMNESS(27),
    CANCELLED(-1);

    private final int status;

    Reason(int status) {
      this.status = status;
    }
  }

  public final Reason reason;

  EncryptedFileException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns a native call's result, or throws. A mistake in the call itself is unchecked. */
  static int check(int result) throws EncryptedFileException {
    if (result >= 0) {
      return result;
    } else if (result == Native.NO_MEMORY) {
      throw new OutOfMemoryError();
    }
    for (Reason reason : Reason.values()) {
      if (reason.status == -result) {
        throw new EncryptedFileException(reason, Native.message(-result));
      }
    }
    throw new IllegalArgumentException(Native.message(-result));
  }
}
