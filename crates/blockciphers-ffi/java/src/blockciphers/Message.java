package blockciphers;

import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.ShortBufferException;

/**
 * One message on its way through a key, for one thread at a time.
 *
 * <p>A message that comes in one call takes one native call. Pieces go to the library's stream, or
 * wait here if the mode can give nothing before the end.
 */
final class Message {
  final Settings settings;
  private final HeldKey key;
  private final Transformation transformation;
  private final Mode mode;
  private final boolean encrypts;
  private final Pile aad = new Pile();
  private final Pile waiting = new Pile();
  private boolean hasBegun;
  private boolean isStreaming;

  /** How much has come in, and has not gone out. */
  private int held;

  Message(HeldKey key, Transformation transformation, boolean encrypts, Settings settings) {
    this.key = key;
    this.transformation = transformation;
    this.mode = transformation.mode;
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
  int finishLength(int length) {
    long total = (long) held + length;
    long result =
        encrypts
            ? transformation.encryptedLength(total) + settings.tagLength
            : Math.max(0, total - (mode.wraps() ? 8 : settings.tagLength));
    return (int) Math.min(result, Integer.MAX_VALUE);
  }

  int updateLength(int length) throws GeneralSecurityException {
    boolean givesOutput = mode.streams(encrypts) && length > 0;
    return givesOutput ? stream().number(Library.UPDATE_LENGTH, length) : 0;
  }

  int update(Span input, Span output) throws GeneralSecurityException {
    if (input.length == 0) {
      return 0;
    }
    int written = 0;
    if (mode.streams(encrypts)) {
      written = stream().run(Library.UPDATE, null, null, input, output);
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
    if (mayBeShort && (encrypts || transformation.padding == Padding.NONE)) {
      throw new ShortBufferException("the output needs " + finishLength(input.length) + " bytes");
    }
    boolean hasEnded = true;
    try {
      if (encrypts && transformation.padding == Padding.ZERO_BYTE) {
        return endWithAZero(input, output);
      }
      return mayBeShort && hasBegun ? endOnTrial(input, output) : end(input, output);
    } catch (ShortBufferException tooShort) {
      hasEnded = false;
      throw tooShort;
    } finally {
      if (hasEnded) {
        reset();
        key.endMessage();
      }
    }
  }

  void reset() {
    aad.clear();
    waiting.clear();
    hasBegun = false;
    isStreaming = false;
    held = 0;
  }

  private int endWithAZero(Span input, Span output) throws GeneralSecurityException {
    Span longer = input.copy(1);
    try {
      return end(longer, output);
    } finally {
      Span.erase(longer.array);
    }
  }

  /** The output may be the input, which the caller needs again if the plaintext does not fit. */
  private int endOnTrial(Span input, Span output) throws GeneralSecurityException {
    byte[] trial = new byte[output.length];
    int written = end(input, new Span(trial));
    output.copyFrom(trial, written);
    Span.erase(trial);
    return written;
  }

  private int end(Span input, Span output) throws GeneralSecurityException {
    long total = (long) held + input.length;
    if (!encrypts && total < settings.tagLength) {
      throw new AEADBadTagException("the input is shorter than a tag");
    }
    // As in the JDK, no ciphertext at all is no message, though it lacks its padding.
    boolean unpads = !encrypts && transformation.padding != Padding.NONE;
    if (total == 0 && !hasBegun && (mode.steals() || unpads)) {
      return 0;
    }
    if (hasBegun && mode.streams(encrypts) || settings.offset > 0) {
      return stream().run(Library.FINISH, null, null, input, output);
    }
    if (hasBegun) {
      waiting.add(input);
    }
    int operation = encrypts ? Library.ENCRYPT : Library.DECRYPT;
    Span whole = hasBegun ? waiting.span() : input;
    return key.run(operation, settings.iv, aad.toArray(), whole, output);
  }

  /** Until a piece is accepted there may be more associated data, so it starts afresh. */
  private Session stream() throws GeneralSecurityException {
    Session session = key.session();
    if (!isStreaming || (!hasBegun && mode.hasTag())) {
      int operation = encrypts ? Library.START_ENCRYPTING : Library.START_DECRYPTING;
      session.run(operation, settings.iv, aad.toArray(), Span.EMPTY, Span.EMPTY);
      if (settings.offset > 0) {
        session.number(Library.SEEK, settings.offset);
      }
      isStreaming = true;
    }
    return session;
  }
}
