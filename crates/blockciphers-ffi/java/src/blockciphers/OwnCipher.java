package blockciphers;

import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.MessageDigest;
import java.security.ProviderException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.ShortBufferException;

/** {@code Cipher}'s rules of use and its exceptions, over our code, for one thread at a time. */
final class OwnCipher {
  private Mode mode;
  private HeldKey key;

  /** Null until {@link #start} succeeds. */
  private Message message;

  private byte[] sealingKey;
  private byte[] sealingNonce;
  private boolean seals;
  private boolean hasSealed;

  /** Returns null before the first start, and after a stop. */
  Settings settings() {
    return message == null ? null : message.settings;
  }

  void stop() {
    if (message != null) {
      message.reset();
      message = null;
    }
  }

  void start(Transformation transformation, boolean encrypts, byte[] keyBytes, Settings settings)
      throws InvalidAlgorithmParameterException {
    int recipe = Recipe.withTagLength(transformation.recipe(keyBytes.length), settings.tagLength);
    mode = transformation.mode;
    seals = encrypts && mode.needsFreshNonce();
    hasSealed = false;
    if (seals) {
      claimNonce(keyBytes, settings.iv);
    }
    if (key == null || !key.is(recipe, keyBytes)) {
      HeldKey old = key;
      key = new HeldKey(Library.INIT, recipe, keyBytes);
      if (old != null) {
        old.erase();
      }
    }
    message = new Message(key, transformation, encrypts, settings);
  }

  private void claimNonce(byte[] keyBytes, byte[] nonce) throws InvalidAlgorithmParameterException {
    if (sealingKey == null || !MessageDigest.isEqual(sealingKey, keyBytes)) {
      if (sealingKey != null) {
        Span.erase(sealingKey);
      }
      sealingKey = keyBytes.clone();
    } else if (Arrays.equals(nonce, sealingNonce)) {
      throw new InvalidAlgorithmParameterException("a nonce cannot encrypt twice under one key");
    }
    sealingNonce = nonce;
  }

  int outputSize(int length) {
    return started().finishLength(length);
  }

  void associate(Span aad) {
    Message current = usable();
    if (aad.length == 0) {
      return;
    } else if (!mode.hasTag()) {
      throw new UnsupportedOperationException(mode.id + " does not take associated data");
    }
    current.associate(aad);
  }

  byte[] update(Span input) {
    try {
      Span output = new Span(new byte[usable().updateLength(input.length)]);
      byte[] result = output.keep(message.update(input, output));
      // The JDK's key wrap gives null, where its other modes give an empty array.
      return mode.wraps() ? null : result;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }

  int update(Span input, Span output) throws ShortBufferException {
    try {
      return usable().update(input, output);
    } catch (ShortBufferException declared) {
      throw declared;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }

  byte[] finish(Span input) throws IllegalBlockSizeException, BadPaddingException {
    if (Platform.FINISHES_TWICE && hasSealed && input == Span.EMPTY) {
      return new byte[0];
    }
    try {
      Span output = new Span(new byte[outputSize(input.length)]);
      return output.keep(finish(input, output));
    } catch (ShortBufferException cause) {
      throw new IllegalBlockSizeException("the result is too long for an array");
    }
  }

  int finish(Span input, Span output)
      throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
    Message current = usable();
    hasSealed = seals;
    try {
      return current.finish(input, output);
    } catch (ShortBufferException tooShort) {
      hasSealed = false;
      throw tooShort;
    } catch (AEADBadTagException forged) {
      if (!mode.wraps()) {
        throw forged;
      } else if (Platform.wrapsAsTheJdk()) {
        throw new IllegalBlockSizeException(forged.getMessage());
      }
      throw new BadPaddingException(forged.getMessage());
    } catch (IllegalBlockSizeException | BadPaddingException declared) {
      throw declared;
    } catch (GeneralSecurityException cause) {
      throw new ProviderException(cause.getMessage(), cause);
    }
  }

  /** Android 5 lets calls through after an init that failed. */
  private Message started() {
    if (message == null) {
      throw new IllegalStateException("the cipher is not initialised");
    }
    return message;
  }

  private Message usable() {
    if (hasSealed) {
      throw new IllegalStateException("call init with a new nonce to encrypt again");
    }
    return started();
  }
}
