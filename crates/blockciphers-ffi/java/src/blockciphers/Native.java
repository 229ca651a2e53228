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
      case Library.STATUS_UNKNOWN_CIPHER:
      case Library.STATUS_UNKNOWN_MODE:
      case Library.STATUS_UNKNOWN_BACKEND:
      case Library.STATUS_BACKEND_UNAVAILABLE:
        return new NoSuchAlgorithmException(message);
      case Library.STATUS_UNKNOWN_PADDING:
        return new NoSuchPaddingException(message);
      case Library.STATUS_KEY_LENGTH:
      case Library.STATUS_EQUAL_KEYS:
        return new InvalidKeyException(message);
      case Library.STATUS_DATA_LENGTH:
        return new IllegalBlockSizeException(message);
      case Library.STATUS_BUFFER_TOO_SMALL:
        return new ShortBufferException(message);
      case Library.STATUS_BAD_PADDING:
        return new BadPaddingException(message);
      case Library.STATUS_AUTHENTICATION:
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
