package blockciphers;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.ProviderException;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.MacSpi;

/** CMAC, behind {@code javax.crypto.Mac}. */
final class ProviderMac extends MacSpi {
  private static final int TAG_LENGTH = 16;

  private final Family family;
  private final String backend;
  private Session session;

  ProviderMac(Family family, String backend) {
    this.family = family;
    this.backend = backend;
  }

  @Override
  protected int engineGetMacLength() {
    return TAG_LENGTH;
  }

  @Override
  protected void engineInit(Key key, AlgorithmParameterSpec spec)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    if (spec != null) {
      throw new InvalidAlgorithmParameterException("CMAC takes no parameters");
    }
    byte[] bytes = family.bytesOf(key);
    try {
      Session keyed = session == null ? new Session() : session;
      keyed.init(Native.MAC_INIT, Session.names(family.cipherFor(bytes), "", "", backend), bytes);
      session = keyed;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    } finally {
      Family.erase(bytes);
    }
  }

  @Override
  protected void engineUpdate(byte input) {
    run(Native.MAC_UPDATE, new Span(new byte[] {input}), Span.EMPTY);
  }

  @Override
  protected void engineUpdate(byte[] input, int offset, int length) {
    run(Native.MAC_UPDATE, Span.of(input, offset, length), Span.EMPTY);
  }

  @Override
  protected void engineUpdate(ByteBuffer input) {
    run(Native.MAC_UPDATE, Span.of(input), Span.EMPTY);
    input.position(input.limit());
  }

  @Override
  protected byte[] engineDoFinal() {
    byte[] tag = new byte[TAG_LENGTH];
    run(Native.MAC_FINISH, Span.EMPTY, new Span(tag));
    return tag;
  }

  @Override
  protected void engineReset() {
    if (session != null) {
      Family.erase(engineDoFinal());
    }
  }

  private void run(int operation, Span input, Span output) {
    try {
      session.run(operation, null, null, input, output);
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }
}
