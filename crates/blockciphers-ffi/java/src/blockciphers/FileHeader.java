package blockciphers;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** What an encrypted file says about itself. It is not authenticated until the file is opened. */
public final class FileHeader {
  static final int LENGTH = 128;

  public final String cipher;

  /** The native memory that opening it takes. */
  public final int memoryKib;

  public final boolean needsPassword;
  public final boolean needsToken;

  private FileHeader(String cipher, long[] numbers) {
    this.cipher = cipher;
    memoryKib = (int) numbers[0];
    needsPassword = numbers[1] != 0;
    needsToken = numbers[2] != 0;
  }

  /** Reads the start of a file, for instance to ask the user for the right secret. */
  public static FileHeader read(InputStream file) throws IOException {
    FileJob.loadLibrary();
    long[] numbers = new long[3];
    String[] cipher = new String[1];
    EncryptedFileException.check(Native.fileInspect(bytes(file), numbers, cipher));
    return new FileHeader(cipher[0], numbers);
  }

  /** Returns fewer bytes only if the file has no more. */
  static byte[] bytes(InputStream file) throws IOException {
    byte[] header = new byte[LENGTH];
    int length = 0;
    for (int count; length < LENGTH && (count = file.read(header, length, LENGTH - length)) >= 0;) {
      length += count;
    }
    return Arrays.copyOf(header, length);
  }
}
