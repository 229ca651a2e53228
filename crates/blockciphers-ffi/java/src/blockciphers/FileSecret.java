package blockciphers;

import java.io.Closeable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * What opens an encrypted file: a password, a token, both, or a key. It keeps its own copies, and
 * any number of threads may use it at once.
 */
public final class FileSecret implements Closeable {
  /** Shared with the secrets that {@link #withContext} makes, and locked while it is read. */
  private final Parts parts;

  private final byte[] context;

  private static final class Parts {
    byte[] password;
    byte[] token;
    boolean isKey;
    boolean isClosed;
  }

  private FileSecret(byte[] password, byte[] token, boolean isKey) {
    this(new Parts(), null);
    synchronized (parts) {
      parts.password = password;
      parts.token = token;
      parts.isKey = isKey;
    }
  }

  private FileSecret(Parts parts, byte[] context) {
    this.parts = parts;
    this.context = context;
  }

  /** Takes 32 <b>random</b> bytes, and skips the slow derivation. Never pass it a password. */
  public static FileSecret key(byte[] key) {
    if (key.length != 32) {
      throw new IllegalArgumentException("a key has 32 bytes, not " + key.length);
    }
    return new FileSecret(null, key.clone(), true);
  }

  /** Either Unicode form gives the same key. For a {@code char[]}, use {@link CharBuffer#wrap}. */
  public static FileSecret password(CharSequence password) {
    return new FileSecret(encode(password), null, false);
  }

  /** Takes 32 to 1,024 random bytes, such as {@link #randomToken} makes. */
  public static FileSecret token(byte[] token) {
    return new FileSecret(null, check(token), false);
  }

  /** Neither alone opens the file. */
  public static FileSecret passwordAndToken(CharSequence password, byte[] token) {
    byte[] copy = check(token);
    return new FileSecret(encode(password), copy, false);
  }

  /** Returns 64 random bytes. Nothing can recover a file whose token is lost. */
  public static byte[] randomToken() {
    byte[] token = new byte[64];
    new SecureRandom().nextBytes(token);
    return token;
  }

  /**
   * Returns the same secret for files that are tied to a context, such as their name or their
   * owner. That is authenticated and not stored, and a file opens only under the one that it was
   * made with. The result is a view, which needs no closing, and closes with this secret.
   */
  public FileSecret withContext(byte[] context) {
    return new FileSecret(parts, context.clone());
  }

  /** Erases the copies, unless this is a view. Streams that have started do not need them. */
  @Override
  public void close() {
    if (context != null) {
      return;
    }
    synchronized (parts) {
      parts.isClosed = true;
      erase(parts.password, parts.token);
    }
  }

  /** Returns a status. It works on copies, so that no thread waits for another's derivation. */
  int start(Session session, boolean encrypts, byte[] about, int limit, byte[] paths) {
    byte[] password;
    byte[] token;
    synchronized (parts) {
      if (parts.isClosed) {
        throw new IllegalStateException("the secret has been closed");
      }
      password = parts.password == null ? null : parts.password.clone();
      token = parts.token == null ? null : parts.token.clone();
    }
    try {
      return Native.fileStart(
          session.owner, session.address, encrypts, about, limit,
          password, token, parts.isKey, context, paths);
    } finally {
      erase(password, token);
    }
  }

  private static void erase(byte[]... secrets) {
    for (byte[] secret : secrets) {
      if (secret != null) {
        Span.erase(secret);
      }
    }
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
