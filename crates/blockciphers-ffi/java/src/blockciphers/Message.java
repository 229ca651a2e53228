package blockciphers;

import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.ShortBufferException;

/**
 * One message on its way through a keyed session.
 *
 * <p>A message that comes in one call takes one native call. Pieces go to the library's stream, or
 * wait here if the mode can give nothing before the end.
 */
final class Message {
  private final Session session;
  private final Mode mode;
  private final boolean isPadded;
  private final boolean encrypts;
  private final Settings settings;
  private final Pile aad = new Pile();
  private final Pile waiting = new Pile();
  private boolean hasBegun;
  private boolean isStreaming;

  /** How much has come in, and has not gone out. */
  private int held;

  Message(Session session, Mode mode, boolean isPadded, boolean encrypts, Settings settings) {
    this.session = session;
    this.mode = mode;
    this.isPadded = isPadded;
    this.encrypts = encrypts;
    this.settings = settings;
  }

  void associate(Span piece) {
    if (hasBegun) {
      throw new IllegalStateException("associated data must come before the message");
    }
    aad.add(piece);
  }

  /** Returns the most that {@link #finish} would write. Only padding makes it write less. */
  int finishLength(int length) throws GeneralSecurityException {
    long total = (long) held + length;
    if (!encrypts) {
      total = Math.max(0, total - (mode.wraps() ? 8 : settings.tagLength));
    } else if (isPadded || mode.wraps()) {
      return session.number(Native.CIPHERTEXT_LENGTH, total);
    } else {
      total += settings.tagLength;
    }
    return (int) Math.min(total, Integer.MAX_VALUE);
  }

  int updateLength(int length) throws GeneralSecurityException {
    if (!mode.streams(encrypts) || length == 0) {
      return 0;
    }
    stream();
    return session.number(Native.UPDATE_LENGTH, length);
  }

  int update(Span input, Span output) throws GeneralSecurityException {
    if (input.length == 0) {
      return 0;
    }
    int written = 0;
    if (mode.streams(encrypts)) {
      stream();
      written = session.run(Native.UPDATE, null, null, input, output);
    } else {
      waiting.add(input);
    }
    hasBegun = true;
    held += input.length - written;
    return written;
  }

  /** The next message may follow, unless the output was too short: then nothing has changed. */
  int finish(Span input, Span output) throws GeneralSecurityException {
    boolean mayBeShort = output.length < finishLength(input.length);
    if (mayBeShort && (encrypts || !isPadded)) {
      throw new ShortBufferException("the output needs " + finishLength(input.length) + " bytes");
    }
    boolean hasEnded = true;
    try {
      if (!mayBeShort || !input.touches(output)) {
        return end(input, output);
      }
      // If the plaintext turns out not to fit, the caller must still have the ciphertext.
      byte[] trial = new byte[output.length];
      int written = end(input, new Span(trial));
      output.copyFrom(trial, written);
      Family.erase(trial);
      return written;
    } catch (ShortBufferException tooShort) {
      hasEnded = false;
      throw tooShort;
    } finally {
      if (hasEnded) {
        reset();
      }
    }
  }

  void reset() {
    aad.truncate(0);
    waiting.truncate(0);
    hasBegun = false;
    isStreaming = false;
    held = 0;
  }

  private int end(Span input, Span output) throws GeneralSecurityException {
    long total = (long) held + input.length;
    if (!encrypts && total < settings.tagLength) {
      throw new AEADBadTagException("the input is shorter than a tag");
    }
    // As in the JDK, no ciphertext at all is no message, though it lacks its padding.
    if (total == 0 && !hasBegun && (mode == Mode.CTS || (isPadded && !encrypts))) {
      return 0;
    }
    if (hasBegun && mode.streams(encrypts) || settings.offset > 0) {
      stream();
      return session.run(Native.FINISH, null, null, input, output);
    }
    if (hasBegun) {
      waiting.add(input);
    }
    int operation = encrypts ? Native.ENCRYPT : Native.DECRYPT;
    Span whole = hasBegun ? waiting.span() : input;
    return session.run(operation, settings.iv, aad.toArray(), whole, output);
  }

  /** Until a piece is accepted there may be more associated data, so it starts afresh. */
  private void stream() throws GeneralSecurityException {
    if (!isStreaming || (!hasBegun && mode.hasTag())) {
      int operation = encrypts ? Native.START_ENCRYPTING : Native.START_DECRYPTING;
      session.run(operation, settings.iv, aad.toArray(), Span.EMPTY, Span.EMPTY);
      if (settings.offset > 0) {
        session.number(Native.SEEK, settings.offset);
      }
      isStreaming = true;
    }
  }
}
