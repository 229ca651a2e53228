package blockciphers;

import java.io.Closeable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;

/** What opens an encrypted file: a password, a token or both. It keeps its own copies. */
public final class FileSecret implements Closeable {
  private final byte[] password;
  private final byte[] token;
  private boolean isClosed;

  private FileSecret(byte[] password, byte[] token) {
    this.password = password;
    this.token = token;
  }

  /** Either Unicode form gives the same key. For a {@code char[]}, use {@link CharBuffer#wrap}. */
  public static FileSecret password(CharSequence password) {
    return new FileSecret(encode(password), null);
  }

  /** Takes 32 to 1,024 random bytes, such as {@link #randomToken} makes. */
  public static FileSecret token(byte[] token) {
    return new FileSecret(null, check(token));
  }

  /** Neither alone opens the file. */
  public static FileSecret passwordAndToken(CharSequence password, byte[] token) {
    byte[] copy = check(token);
    return new FileSecret(encode(password), copy);
  }

  /** Returns 64 random bytes. Nothing can recover a file whose token is lost. */
  public static byte[] randomToken() {
    byte[] token = new byte[64];
    new SecureRandom().nextBytes(token);
    return token;
  }

  /** Erases the copies. Streams that have started do not need them. */
  @Override
  public synchronized void close() {
    isClosed = true;
    for (byte[] part : new byte[][] {password, token}) {
      if (part != null) {
        Span.erase(part);
      }
    }
  }

  /** Returns a status. Holding the lock keeps {@link #close} from zeroing a secret in use. */
  synchronized int start(Session session, boolean encrypts, byte[] about, int limit, byte[] paths) {
    if (isClosed) {
      throw new IllegalStateException("the secret has been closed");
    }
    return Native.fileStart(
        session.owner, session.address, encrypts, about, limit, password, token, paths);
  }

  private static byte[] check(byte[] token) {
    if (token.length < 32 || token.length > 1024) {
      throw new IllegalArgumentException("a token has 32 to 1,024 bytes, not " + token.length);
    }
    return token.clone();
  }

  /** Unlike {@code getBytes}, it never turns two passwords into one by putting in a "?". */
  private static byte[] encode(CharSequence password) {
    ByteBuffer bytes = ByteBuffer.allocate(3 * password.length());
    try {
      CharBuffer text = CharBuffer.wrap(password);
      // Android's encoder keeps a last half of a pair for later, and reports nothing.
      int length = password.length();
      boolean endsInHalf = length > 0 && Character.isHighSurrogate(password.charAt(length - 1));
      if (endsInHalf || StandardCharsets.UTF_8.newEncoder().encode(text, bytes, true).isError()) {
        throw new IllegalArgumentException("the password is not valid Unicode");
      } else if (bytes.position() == 0) {
        throw new IllegalArgumentException("the password is empty");
      }
      return Arrays.copyOf(bytes.array(), bytes.position());
    } finally {
      Span.erase(bytes.array());
    }
  }
}
