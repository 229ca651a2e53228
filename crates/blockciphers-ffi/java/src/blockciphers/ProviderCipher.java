package blockciphers;

import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.InvalidParameterSpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.CipherSpi;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** What stands behind {@code javax.crypto.Cipher}: its rules of use, and its exceptions. */
final class ProviderCipher extends CipherSpi {
  private final BlockCiphersProvider provider;
  private final Family family;
  private Mode mode;
  private String padding;

  private Session session;
  private boolean isKeyed;
  private int tagLength;
  private Settings settings;
  private Message message;

  /** The last nonce that encrypted. The session remembers its key. */
  private byte[] sealingNonce;

  private boolean seals;
  private boolean hasSealed;

  ProviderCipher(BlockCiphersProvider provider, Family family, Mode mode) {
    this.provider = provider;
    this.family = family;
    this.mode = mode;
    this.padding = mode == Mode.ECB ? "pkcs7" : "none";
  }

  @Override
  protected void engineSetMode(String name) throws NoSuchAlgorithmException {
    // A name such as AESWrap has its mode already, and "ECB" after it means nothing.
    if (!mode.wraps()) {
      mode = Mode.named(name, family);
    } else if (!name.equalsIgnoreCase("ECB") && !name.equalsIgnoreCase(mode.id)) {
      throw new NoSuchAlgorithmException("key wrap has no mode " + name);
    }
  }

  @Override
  protected void engineSetPadding(String name) throws NoSuchPaddingException {
    padding = mode.padding(name);
  }

  @Override
  protected int engineGetBlockSize() {
    return mode.wraps() ? 8 : family.blockLength;
  }

  @Override
  protected int engineGetKeySize(Key key) throws InvalidKeyException {
    byte[] bytes = family.bytesOf(key);
    Family.erase(bytes);
    return 8 * bytes.length;
  }

  @Override
  protected byte[] engineGetIV() {
    return settings == null || settings.iv == null ? null : settings.iv.clone();
  }

  @Override
  protected AlgorithmParameters engineGetParameters() {
    if (!mode.takesIv()) {
      return null;
    }
    try {
      String name = mode.hasTag() ? "GCM" : family.name;
      AlgorithmParameters parameters = AlgorithmParameters.getInstance(name, provider);
      parameters.init((settings == null ? Settings.random(family, mode, null) : settings).toSpec());
      return parameters;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause);
    }
  }

  @Override
  protected void engineInit(int purpose, Key key, SecureRandom random) throws InvalidKeyException {
    try {
      engineInit(purpose, key, (AlgorithmParameterSpec) null, random);
    } catch (InvalidAlgorithmParameterException cause) {
      throw new InvalidKeyException(cause.getMessage(), cause);
    }
  }

  @Override
  protected void engineInit(int purpose, Key key, AlgorithmParameters given, SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    Class<? extends AlgorithmParameterSpec> kind =
        mode.hasTag() ? GCMParameterSpec.class : IvParameterSpec.class;
    try {
      engineInit(purpose, key, given == null ? null : given.getParameterSpec(kind), random);
    } catch (InvalidParameterSpecException cause) {
      throw new InvalidAlgorithmParameterException("the parameters are for another mode", cause);
    }
  }

  @Override
  protected void engineInit(int purpose, Key key, AlgorithmParameterSpec spec, SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    boolean encrypts = purpose == Cipher.ENCRYPT_MODE || purpose == Cipher.WRAP_MODE;
    byte[] bytes = family.bytesOf(key);
    try {
      if (spec == null && !encrypts && mode.takesIv()) {
        throw new InvalidAlgorithmParameterException("decryption needs the IV");
      }
      Settings next =
          spec == null ? Settings.random(family, mode, random) : Settings.of(family, mode, spec);
      seals = encrypts && mode.needsFreshNonce();
      rekey(bytes, next);
      if (message != null) {
        message.reset();
      }
      settings = next;
      message = new Message(session, mode, !padding.equals("none"), encrypts, next);
      hasSealed = false;
    } catch (InvalidKeyException | InvalidAlgorithmParameterException declared) {
      throw declared;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    } finally {
      Family.erase(bytes);
    }
  }

  /** Apps call init for every message, so a key that has not changed is not expanded again. */
  private void rekey(byte[] key, Settings next) throws GeneralSecurityException {
    if (session == null) {
      session = new Session();
    }
    if (seals) {
      boolean isSameKey = session.init(Native.REMEMBER_SEALING_KEY, null, key) == 1;
      if (isSameKey && Arrays.equals(next.iv, sealingNonce)) {
        throw new InvalidAlgorithmParameterException("a nonce cannot encrypt twice under one key");
      }
      sealingNonce = next.iv;
    }
    if (session.init(Native.REMEMBER_KEY, null, key) == 0 || !isKeyed) {
      isKeyed = false;
      byte[] names = Session.names(family.cipherFor(key), mode.id, padding, provider.backend);
      session.init(Native.INIT, names, key);
      tagLength = mode.hasTag() ? 16 : 0;
      isKeyed = true;
    }
    if (next.tagLength != tagLength) {
      session.number(Native.SET_TAG_LENGTH, next.tagLength);
      tagLength = next.tagLength;
    }
  }

  @Override
  protected int engineGetOutputSize(int length) {
    try {
      return message.finishLength(length);
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }

  @Override
  protected void engineUpdateAAD(byte[] aad, int offset, int length) {
    associate(Span.of(aad, offset, length));
  }

  @Override
  protected void engineUpdateAAD(ByteBuffer aad) {
    associate(Span.of(aad));
    aad.position(aad.limit());
  }

  @Override
  protected byte[] engineUpdate(byte[] input, int offset, int length) {
    try {
      Span output = new Span(new byte[usable().updateLength(length)]);
      return output.keep(message.update(Span.of(input, offset, length), output));
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }

  @Override
  protected int engineUpdate(byte[] input, int offset, int length, byte[] output, int at)
      throws ShortBufferException {
    return update(Span.of(input, offset, length), Span.from(output, at));
  }

  @Override
  protected int engineUpdate(ByteBuffer input, ByteBuffer output) throws ShortBufferException {
    return Span.advance(input, output, update(Span.of(input), Span.writing(output)));
  }

  @Override
  protected byte[] engineDoFinal(byte[] input, int offset, int length)
      throws IllegalBlockSizeException, BadPaddingException {
    try {
      Span output = new Span(new byte[engineGetOutputSize(length)]);
      return output.keep(finish(Span.of(input, offset, length), output));
    } catch (ShortBufferException cause) {
      throw new IllegalBlockSizeException("the result is too long for an array");
    }
  }

  @Override
  protected int engineDoFinal(byte[] input, int offset, int length, byte[] output, int at)
      throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
    return finish(Span.of(input, offset, length), Span.from(output, at));
  }

  @Override
  protected int engineDoFinal(ByteBuffer input, ByteBuffer output)
      throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
    return Span.advance(input, output, finish(Span.of(input), Span.writing(output)));
  }

  @Override
  protected byte[] engineWrap(Key key) throws IllegalBlockSizeException, InvalidKeyException {
    byte[] bytes = key.getEncoded();
    if (bytes == null || bytes.length == 0) {
      throw new InvalidKeyException("the key's bytes cannot be read");
    }
    try {
      return engineDoFinal(bytes, 0, bytes.length);
    } catch (BadPaddingException cause) {
      throw new ProviderException(cause);
    } finally {
      Family.erase(bytes);
    }
  }

  @Override
  protected Key engineUnwrap(byte[] wrapped, String algorithm, int kind)
      throws InvalidKeyException, NoSuchAlgorithmException {
    byte[] bytes = Span.EMPTY.array;
    try {
      bytes = engineDoFinal(wrapped, 0, wrapped.length);
      if (kind == Cipher.SECRET_KEY) {
        return new SecretKeySpec(bytes, algorithm);
      }
      KeyFactory factory = KeyFactory.getInstance(algorithm);
      return kind == Cipher.PRIVATE_KEY
          ? factory.generatePrivate(new PKCS8EncodedKeySpec(bytes))
          : factory.generatePublic(new X509EncodedKeySpec(bytes));
    } catch (IllegalBlockSizeException | BadPaddingException | InvalidKeySpecException cause) {
      throw new InvalidKeyException("cannot unwrap the key: " + cause.getMessage(), cause);
    } finally {
      Family.erase(bytes);
    }
  }

  private Message usable() {
    if (hasSealed) {
      throw new IllegalStateException("call init with a new nonce to encrypt again");
    }
    return message;
  }

  private void associate(Span aad) {
    if (!mode.hasTag()) {
      throw new UnsupportedOperationException(mode.id + " does not take associated data");
    }
    usable().associate(aad);
  }

  private int update(Span input, Span output) throws ShortBufferException {
    try {
      return usable().update(input, output);
    } catch (ShortBufferException declared) {
      throw declared;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }

  private int finish(Span input, Span output)
      throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
    Message current = usable();
    hasSealed = seals;
    try {
      return current.finish(input, output);
    } catch (ShortBufferException tooShort) {
      hasSealed = false;
      throw tooShort;
    } catch (AEADBadTagException forged) {
      if (mode.wraps()) {
        // The JDK reports a damaged wrapped key so.
        throw new IllegalBlockSizeException(forged.getMessage());
      }
      throw forged;
    } catch (IllegalBlockSizeException | BadPaddingException declared) {
      throw declared;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }
}
