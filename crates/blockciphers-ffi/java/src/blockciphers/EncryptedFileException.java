package blockciphers;

import java.io.FileNotFoundException;
import java.io.IOException;

/** Why a file could not be encrypted or decrypted, when its streams are not at fault. */
public final class EncryptedFileException extends IOException {
  private static final long serialVersionUID = 1;

  /** The numbers are the status codes in blockciphers.h. */
  public enum Reason {
    /** The secret or its context is wrong, or the file needs one that was not given. */
    WRONG_SECRET(19),
    NOT_ENCRYPTED(20),
    NEWER_FORMAT(21),
    DAMAGED(22),
    CUT_SHORT(23),
    /** The file asks for more than {@link FileOptions#maxMemoryKib}. */
    TOO_MUCH_MEMORY(24),
    OUT_OF_MEMORY(25),
    NO_RANDOMNESS(27),
    CANCELLED(33),
    /** The last segment fails. A cut inside it and damage to it look the same. */
    DAMAGED_OR_CUT_SHORT(28),
    /** Something wrote to the input file while it was being read. */
    INPUT_CHANGED(29),
    OUTPUT_EXISTS(30);

    private final int status;

    Reason(int status) {
      this.status = status;
    }
  }

  /** The same code on every system. */
  private static final int NO_SUCH_FILE = 2;

  private static final int CANNOT_READ = 31;
  private static final int CANNOT_WRITE = 32;

  public final Reason reason;

  EncryptedFileException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns a native call's result, or throws. A mistake in the call itself is unchecked. */
  static int check(int result) throws IOException {
    if (result >= 0) {
      return result;
    } else if (result == Native.NO_MEMORY) {
      throw new OutOfMemoryError();
    }
    int status = -result & 0xff;
    String message = Native.message(status);
    for (Reason reason : Reason.values()) {
      if (reason.status == status) {
        throw new EncryptedFileException(reason, message);
      }
    }
    if (status != CANNOT_READ && status != CANNOT_WRITE) {
      throw new IllegalArgumentException(message);
    }
    int code = -result >> 8;
    String words = code == 0 ? null : Native.systemMessage(code);
    message += ": " + (words == null ? "system error " + code : words);
    throw code == NO_SUCH_FILE ? new FileNotFoundException(message) : new IOException(message);
  }
}
