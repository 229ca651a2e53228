package blockciphers;

import java.io.FileNotFoundException;
import java.io.IOException;

/** Why a file could not be encrypted or decrypted, when its streams are not at fault. */
public final class EncryptedFileException extends IOException {
  private static final long serialVersionUID = 1;

  /** What went wrong. */
  public enum Reason {
    /** The secret or its context is wrong, or the file needs one that was not given. */
    WRONG_SECRET(Library.STATUS_WRONG_SECRET),
    NOT_ENCRYPTED(Library.STATUS_NOT_ENCRYPTED),
    NEWER_FORMAT(Library.STATUS_NEWER_FORMAT),
    DAMAGED(Library.STATUS_DAMAGED),
    CUT_SHORT(Library.STATUS_CUT_SHORT),
    /** The file asks for more than {@link FileOptions#maxMemoryKib}. */
    TOO_MUCH_MEMORY(Library.STATUS_TOO_MUCH_MEMORY),
    OUT_OF_MEMORY(Library.STATUS_OUT_OF_MEMORY),
    NO_RANDOMNESS(Library.STATUS_NO_RANDOMNESS),
    CANCELLED(Library.STATUS_CANCELLED),
    /** The last segment fails. A cut inside it and damage to it look the same. */
    DAMAGED_OR_CUT_SHORT(Library.STATUS_DAMAGED_OR_CUT_SHORT),
    /** Something wrote to the input file while it was being read. */
    INPUT_CHANGED(Library.STATUS_INPUT_CHANGED),
    OUTPUT_EXISTS(Library.STATUS_OUTPUT_EXISTS);

    private final int status;

    Reason(int status) {
      this.status = status;
    }
  }

  /** The same code on every system. */
  private static final int NO_SUCH_FILE = 2;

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
    if (status != Library.STATUS_CANNOT_READ && status != Library.STATUS_CANNOT_WRITE) {
      throw new IllegalArgumentException(message);
    }
    int code = -result >> 8;
    String words = code == 0 ? null : Native.systemMessage(code);
    message += ": " + (words == null ? "system error " + code : words);
    throw code == NO_SUCH_FILE ? new FileNotFoundException(message) : new IOException(message);
  }
}
