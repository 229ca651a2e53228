package blockciphers;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import javax.crypto.AEADBadTagException;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;

/**
 * The native methods, whose contract is in {@code src/jni/mod.rs}. {@link Loader#require} comes
 * before any of them.
 */
final class Native {
  // What run and number can do, as in session.rs.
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

  // Status codes, as in blockciphers.h.
  static final int OVERLAP = 2;
  private static final int UNKNOWN_CIPHER = 4;
  private static final int UNKNOWN_MODE = 5;
  private static final int UNKNOWN_PADDING = 6;
  private static final int UNKNOWN_BACKEND = 7;
  private static final int BACKEND_UNAVAILABLE = 8;
  private static final int KEY_LENGTH = 10;
  private static final int EQUAL_KEYS = 11;
  private static final int DATA_LENGTH = 13;
  private static final int BUFFER_TOO_SMALL = 14;
  private static final int BAD_PADDING = 15;
  private static final int AUTHENTICATION = 16;
  static final int NO_MEMORY = Integer.MIN_VALUE;

  private Native() {}

  /** Returns a result, or throws the exception for a negated status. */
  static int check(int result) throws GeneralSecurityException {
    if (result < 0) {
      throw failure(result);
    }
    return result;
  }

  private static GeneralSecurityException failure(int result) {
    if (result == NO_MEMORY) {
      throw new OutOfMemoryError();
    }
    String message = message(-result);
    switch (-result) {
      case UNKNOWN_CIPHER:
      case UNKNOWN_MODE:
      case UNKNOWN_BACKEND:
      case BACKEND_UNAVAILABLE:
        return new NoSuchAlgorithmException(message);
      case UNKNOWN_PADDING:
        return new NoSuchPaddingException(message);
      case KEY_LENGTH:
      case EQUAL_KEYS:
        return new InvalidKeyException(message);
      case DATA_LENGTH:
        return new IllegalBlockSizeException(message);
      case BUFFER_TOO_SMALL:
        return new ShortBufferException(message);
      case BAD_PADDING:
        return new BadPaddingException(message);
      case AUTHENTICATION:
        return new AEADBadTagException(message);
      default:
        return new InvalidAlgorithmParameterException(message);
    }
  }

  static native int size();

  static native long allocate();

  static native void release(long session);

  static native void wipe(byte[] owner, long session);

  static native long address(ByteBuffer direct);

  static native String backend(byte[] owner, long session);

  static native String message(int status);

  static native int number(byte[] owner, long session, int operation, long number);

  static native int fileStart(
      byte[] owner,
      long session,
      boolean encrypts,
      byte[] about,
      int limit,
      byte[] password,
      byte[] token,
      boolean isKey,
      byte[] context,
      byte[] paths);

  static native long fileStep(byte[] owner, long session);

  static native boolean fileSeek(
      byte[] owner, long session, long offset, long fileLength, long earliest, long[] place);

  static native String systemMessage(int code);

  static native int fileInspect(byte[] header, long[] numbers, String[] cipher);

  static native int filePut(byte[] owner, long session, byte[] input, int offset, int length);

  static native int fileGet(byte[] owner, long session, byte[] output, int offset, int room);

  static native int fileCost(byte[] owner, long session, long[] numbers, String[] names);

  static native int run(
      byte[] owner,
      long session,
      int operation,
      int recipe,
      byte[] header,
      long headerAt,
      int keyLength,
      int ivLength,
      int headerLength,
      byte[] input,
      long inputAt,
      int inputLength,
      boolean isShared,
      byte[] output,
      long outputAt,
      int room);
}
