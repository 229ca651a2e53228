package blockciphers;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.ProviderException;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.MacSpi;

/** CMAC, behind {@code javax.crypto.Mac}. Its lock keeps other threads out of its session. */
final class ProviderMac extends MacSpi {
  private static final int TAG_LENGTH = 16;

  /** Only its cipher and backend count. */
  private final Transformation transformation;

  private HeldKey key;
  private boolean hasBegun;

  ProviderMac(Transformation transformation) {
    this.transformation = transformation;
  }

  @Override
  protected int engineGetMacLength() {
    return TAG_LENGTH;
  }

  @Override
  protected synchronized void engineInit(Key given, AlgorithmParameterSpec spec)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    if (spec != null) {
      throw new InvalidAlgorithmParameterException("CMAC takes no parameters");
    }
    byte[] bytes = transformation.family.bytesOf(given);
    HeldKey old = key;
    key = new HeldKey(Library.MAC_INIT, transformation.recipe(bytes.length), bytes);
    hasBegun = false;
    if (old != null) {
      old.erase();
    }
  }

  @Override
  protected void engineUpdate(byte input) {
    run(Library.MAC_UPDATE, new Span(new byte[] {input}), Span.EMPTY);
  }

  @Override
  protected void engineUpdate(byte[] input, int offset, int length) {
    run(Library.MAC_UPDATE, Span.of(input, offset, length), Span.EMPTY);
  }

  @Override
  protected void engineUpdate(ByteBuffer input) {
    run(Library.MAC_UPDATE, Span.of(input), Span.EMPTY);
    input.position(input.limit());
  }

  @Override
  protected byte[] engineDoFinal() {
    byte[] tag = new byte[TAG_LENGTH];
    run(Library.MAC_FINISH, Span.EMPTY, new Span(tag));
    return tag;
  }

  @Override
  protected synchronized void engineReset() {
    if (hasBegun) {
      Span.erase(engineDoFinal());
    }
  }

  private synchronized void run(int operation, Span input, Span output) {
    if (key == null) {
      throw new IllegalStateException("the MAC is not initialised");
    }
    try {
      key.session().run(operation, null, null, input, output);
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
    hasBegun = operation == Library.MAC_UPDATE;
    if (!hasBegun) {
      key.endMessage();
    }
  }
}
