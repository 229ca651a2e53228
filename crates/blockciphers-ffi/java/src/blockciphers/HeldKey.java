package blockciphers;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/**
 * Our own copy of a key, which gets native memory only when that pays.
 *
 * <p>Android makes a new {@code CipherSpi} at every {@code init}, so most keys see one message. A
 * whole message expands the key on the native stack, and one in pieces borrows a session until it
 * ends. Only a key that goes on being used keeps its session.
 */
final class HeldKey {
  /** Expanding a key this often costs about as much as allocating a session and reaping it. */
  private static final int MESSAGES_BEFORE_KEEPING = 8;

  private final int initOperation;
  private final int recipe;
  private final byte[] bytes;
  private Session session;
  private int messages;

  HeldKey(int initOperation, int recipe, byte[] foreign) {
    this.initOperation = initOperation;
    this.recipe = recipe;
    this.bytes = foreign.clone();
  }

  boolean is(int otherRecipe, byte[] otherBytes) {
    return recipe == otherRecipe && MessageDigest.isEqual(bytes, otherBytes);
  }

  /** Encrypts or decrypts a whole message. */
  int run(int operation, byte[] iv, byte[] aad, Span input, Span output)
      throws GeneralSecurityException {
    return session == null && messages < MESSAGES_BEFORE_KEEPING
        ? Call.run(null, operation, recipe, bytes, iv, aad, input, output)
        : session().run(operation, iv, aad, input, output);
  }

  /** Returns a session with this key, which is the same one until the message ends. */
  Session session() throws GeneralSecurityException {
    if (session == null) {
      Session borrowed = Session.borrow();
      borrowed.init(initOperation, recipe, bytes);
      session = borrowed;
    }
    return session;
  }

  void endMessage() {
    if (messages < MESSAGES_BEFORE_KEEPING) {
      messages++;
      releaseSession();
    }
  }

  void erase() {
    releaseSession();
    Span.erase(bytes);
  }

  private void releaseSession() {
    Session finished = session;
    session = null;
    if (finished != null) {
      finished.giveBack();
    }
  }
}
