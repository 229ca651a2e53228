package blockciphers;

import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.CipherSpi;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.IvParameterSpec;

/**
 * What stands behind {@code javax.crypto.Cipher}. It sends each call to our code, or to the
 * provider that the last {@link Init} was passed to.
 *
 * <p>Nothing stops an app's threads from sharing a {@code Cipher}, so every call that can reach a
 * {@link Session} holds this object's lock.
 */
final class ProviderCipher extends CipherSpi {
  private final OwnCipher own = new OwnCipher();
  private Transformation transformation;

  /** Null while our code serves. */
  private Cipher other;

  /** In KW, our copy of the last init. See {@link #wrapperFor}. */
  private Init wrapInit;

  ProviderCipher(Transformation transformation) {
    this.transformation = transformation;
  }

  @Override
  protected void engineSetMode(String name) throws NoSuchAlgorithmException {
    transformation = transformation.withMode(name);
  }

  @Override
  protected void engineSetPadding(String name) throws NoSuchPaddingException {
    transformation = transformation.withPadding(name);
  }

  @Override
  protected int engineGetBlockSize() {
    return transformation.mode.wraps() ? 8 : transformation.family.blockLength;
  }

  @Override
  protected int engineGetKeySize(Key key) throws InvalidKeyException {
    return 8 * transformation.family.bytesOf(key).length;
  }

  @Override
  protected void engineInit(int purpose, Key key, SecureRandom random) throws InvalidKeyException {
    try {
      init(new Init(purpose, key, null, null, random));
    } catch (InvalidAlgorithmParameterException cause) {
      throw new InvalidKeyException(cause.getMessage(), cause);
    }
  }

  @Override
  protected void engineInit(int purpose, Key key, AlgorithmParameters given, SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    init(new Init(purpose, key, null, given, random));
  }

  @Override
  protected void engineInit(int purpose, Key key, AlgorithmParameterSpec spec, SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    init(new Init(purpose, key, spec, null, random));
  }

  private synchronized void init(Init init)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    Cipher last = other;
    other = null;
    wrapInit = null;
    own.stop();
    byte[] key;
    Settings settings;
    try {
      key = transformation.family.bytesOf(init.key);
      settings = init.settings(transformation);
    } catch (InvalidKeyException | InvalidAlgorithmParameterException refusal) {
      other = init.passOn(transformation, last);
      if (other == null) {
        throw refusal;
      }
      return;
    }
    try {
      other = init.isAmbiguous(transformation) ? init.passOn(transformation, last) : null;
    } catch (InvalidKeyException | InvalidAlgorithmParameterException nobodyElseCan) {
      // Then it has only our meaning.
    }
    if (other == null) {
      own.start(transformation, init.encrypts(), key, settings);
      wrapInit = transformation.mode == Mode.KW ? init.copy(key, settings.iv) : null;
    }
  }

  @Override
  protected synchronized byte[] engineGetIV() {
    if (other != null) {
      return other.getIV();
    }
    Settings settings = own.settings();
    if (settings != null && settings.iv != null) {
      return settings.iv.clone();
    }
    boolean tellsDefault = transformation.mode.wraps() && Platform.wrapsAsTheJdk();
    return tellsDefault ? KeyWrapping.defaultIv(transformation.mode) : null;
  }

  @Override
  protected synchronized AlgorithmParameters engineGetParameters() {
    if (other != null) {
      return other.getParameters();
    }
    Family family = transformation.family;
    Mode mode = transformation.mode;
    AlgorithmParameterSpec spec;
    if (mode.needsIv()) {
      Settings settings = own.settings();
      spec = (settings == null ? Settings.random(family, mode, null) : settings).toSpec();
    } else if (engineGetIV() != null) {
      spec = new IvParameterSpec(engineGetIV());
    } else {
      return null;
    }
    try {
      String name = mode == Mode.CCM ? "CCM" : mode.hasTag() ? "GCM" : family.name;
      AlgorithmParameters result = AlgorithmParameters.getInstance(name, transformation.provider);
      result.init(spec);
      return result;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause);
    }
  }

  @Override
  protected synchronized int engineGetOutputSize(int length) {
    return other != null ? other.getOutputSize(length) : own.outputSize(length);
  }

  @Override
  protected synchronized void engineUpdateAAD(byte[] aad, int offset, int length) {
    if (other != null) {
      other.updateAAD(aad, offset, length);
    } else {
      own.associate(Span.of(aad, offset, length));
    }
  }

  @Override
  protected synchronized void engineUpdateAAD(ByteBuffer aad) {
    if (other != null) {
      other.updateAAD(aad);
    } else {
      own.associate(Span.of(aad));
      aad.position(aad.limit());
    }
  }

  @Override
  protected synchronized byte[] engineUpdate(byte[] input, int offset, int length) {
    return other != null
        ? other.update(input, offset, length)
        : own.update(Span.of(input, offset, length));
  }

  @Override
  protected synchronized int engineUpdate(
      byte[] input, int offset, int length, byte[] output, int at) throws ShortBufferException {
    return other != null
        ? other.update(input, offset, length, output, at)
        : own.update(Span.of(input, offset, length), Span.from(output, at));
  }

  @Override
  protected synchronized int engineUpdate(ByteBuffer input, ByteBuffer output)
      throws ShortBufferException {
    return other != null
        ? other.update(input, output)
        : Span.advance(input, output, own.update(Span.of(input), Span.writing(output)));
  }

  @Override
  protected synchronized byte[] engineDoFinal(byte[] input, int offset, int length)
      throws IllegalBlockSizeException, BadPaddingException {
    if (other != null) {
      return input == null ? other.doFinal() : other.doFinal(input, offset, length);
    }
    return own.finish(Span.of(input, offset, length));
  }

  @Override
  protected synchronized int engineDoFinal(
      byte[] input, int offset, int length, byte[] output, int at)
      throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
    if (other != null) {
      return other.doFinal(input == null ? Span.EMPTY.array : input, offset, length, output, at);
    }
    return own.finish(Span.of(input, offset, length), Span.from(output, at));
  }

  @Override
  protected synchronized int engineDoFinal(ByteBuffer input, ByteBuffer output)
      throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
    return other != null
        ? other.doFinal(input, output)
        : Span.advance(input, output, own.finish(Span.of(input), Span.writing(output)));
  }

  @Override
  protected synchronized byte[] engineWrap(Key key)
      throws IllegalBlockSizeException, InvalidKeyException {
    byte[] bytes = key.getEncoded();
    Cipher wrapper = wrapperFor(bytes == null ? 0 : bytes.length);
    return wrapper != null ? wrapper.wrap(key) : KeyWrapping.wrap(own, bytes);
  }

  @Override
  protected synchronized Key engineUnwrap(byte[] wrapped, String algorithm, int kind)
      throws InvalidKeyException, NoSuchAlgorithmException {
    Cipher wrapper = wrapperFor(wrapped.length - 8);
    return wrapper != null
        ? wrapper.unwrap(wrapped, algorithm, kind)
        : KeyWrapping.unwrap(own, wrapped, algorithm, kind);
  }

  /** KW is not defined for a key of 8 bytes, but BouncyCastle has wrapped them, in two ways. */
  private Cipher wrapperFor(int keyLength) throws InvalidKeyException {
    try {
      return wrapInit != null && keyLength == 8 ? wrapInit.passOn(transformation, null) : other;
    } catch (InvalidAlgorithmParameterException cause) {
      throw new InvalidKeyException(cause.getMessage(), cause);
    }
  }
}
