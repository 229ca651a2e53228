package blockciphers;

import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * An expanded key and a message, in native memory.
 *
 * <p>Threads may share one only to encrypt, to decrypt and to ask for a ciphertext's length. For
 * anything else its holder must keep other threads out, or the native code has undefined behaviour.
 */
final class Session {
  /** A wiped session, kept because most are needed for only one message. */
  private static final AtomicReference<Session> SPARE = new AtomicReference<>();

  /**
   * The native memory is freed when this is collected. Every native call takes it, so that neither
   * a minifier nor a JIT can drop it early. It is as large as that memory, so that the collector
   * feels the true weight.
   */
  final byte[] owner = new byte[Native.size()];

  final long address = Reaper.allocate(owner);

  static Session borrow() {
    Session spare = SPARE.getAndSet(null);
    return spare == null ? new Session() : spare;
  }

  /** The caller must have dropped its reference already. */
  void giveBack() {
    wipe();
    SPARE.set(this);
  }

  /** Runs an operation that takes a key. */
  void init(int operation, int recipe, byte[] key) throws GeneralSecurityException {
    Call.run(this, operation, recipe, key, null, null, Span.EMPTY, Span.EMPTY);
  }

  String backend() {
    return Native.backend(owner, address);
  }

  void wipe() {
    Native.wipe(owner, address);
  }

  int number(int operation, long number) throws GeneralSecurityException {
    return Native.check(Native.number(owner, address, operation, number));
  }

  /** As {@link Call#run}, under this session's key. */
  int run(int operation, byte[] iv, byte[] aad, Span input, Span output)
      throws GeneralSecurityException {
    return Call.run(this, operation, 0, null, iv, aad, input, output);
  }
}
