import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCipher;
import blockciphers.BlockCiphersProvider;
import blockciphers.SeekParameterSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.Key;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.ServiceLoader;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.asn1.cms.GCMParameters;
import org.junit.Test;

public class ProviderTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final Provider OURS = new BlockCiphersProvider();
  private static final byte[] K = HEX.parseHex("000102030405060708090a0b0c0d0e0f");
  private static final byte[] IV = HEX.parseHex("0f0e0d0c0b0a09080706050403020100");
  private static final byte[] PLAIN = "meter 0042 read 17.5 kWh at 06:00 UTC".getBytes();
  private static final Key KEY = new SecretKeySpec(K, "AES");

  private static Cipher cipher(String name, int purpose, AlgorithmParameterSpec spec)
      throws Exception {
    Cipher cipher = Cipher.getInstance(name, OURS);
    cipher.init(purpose, KEY, spec);
    return cipher;
  }

  @Test
  public void theJarListsTheProvider() {
    var providers = ServiceLoader.load(Provider.class).stream();
    assertTrue(providers.anyMatch(found -> found.type() == BlockCiphersProvider.class));
  }

  @Test
  public void namesThatDoNotFitAreRefused() throws Exception {
    for (String name : new String[] {"Rijndael-256/GCM", "SEED/GCM-SIV", "AES/CFB16", "DES/CBC"}) {
      assertThrows(
          NoSuchAlgorithmException.class, () -> Cipher.getInstance(name + "/NoPadding", OURS));
    }
    // Android's Cipher does not say which part of a name was unknown.
    Class<? extends Exception> refusal = NoSuchAlgorithmException.class;
    if (Platform.CURRENT == Platform.Jdk) {
      refusal = NoSuchPaddingException.class;
    }
    assertThrows(refusal, () -> Cipher.getInstance("AES/GCM/PKCS5Padding", OURS));
    assertThrows(
        InvalidKeyException.class,
        () -> cipher("AES_256/GCM/NoPadding", Cipher.ENCRYPT_MODE, null));
    Cipher jdk = Cipher.getInstance("AES", "SunJCE");
    jdk.init(Cipher.ENCRYPT_MODE, KEY);
    assertArrayEquals(jdk.doFinal(PLAIN), cipher("aes_128", 1, null).doFinal(PLAIN));
    assertNull(Cipher.getInstance("AES", OURS).getParameters());
  }

  @Test
  public void wideRijndaelAndGcmSivAreTheLibrarys() throws Exception {
    String[][] cases = {
      {"Rijndael-192/CBC/PKCS7Padding", "rijndael192-k128", "cbc", "pkcs7"},
      {"Rijndael-256/CFB256/NoPadding", "rijndael256-k128", "cfb", "none"},
      {"Rijndael-256/CTS/NoPadding", "rijndael256-k128", "cbc-cts", "none"},
      {"AES/GCM-SIV/NoPadding", "aes-128", "gcm-siv", "none"},
      {"SEED/CBC/X9.23Padding", "seed", "cbc", "x923"},
      {"SEED/CBC/ISO10126Padding", "seed", "cbc", "iso10126"},
    };
    for (String[] names : cases) {
      Cipher cipher = cipher(names[0], Cipher.ENCRYPT_MODE, null);
      byte[] sealed = cipher.doFinal(PLAIN);
      var whole = new BlockCipher(names[1], names[2], names[3], K);
      assertArrayEquals(whole.encrypt(cipher.getIV(), PLAIN), sealed);
      cipher.init(Cipher.DECRYPT_MODE, KEY, cipher.getParameters());
      assertArrayEquals(PLAIN, cipher.doFinal(sealed));
    }
  }

  @Test
  public void ccmHasBouncyCastlesDefaultTag() throws Exception {
    var nonce = new IvParameterSpec(new byte[12]);
    Cipher theirs = Cipher.getInstance("AES/CCM/NoPadding", new BouncyCastleProvider());
    theirs.init(Cipher.ENCRYPT_MODE, KEY, nonce);
    Cipher ours = cipher("AES/CCM/NoPadding", Cipher.ENCRYPT_MODE, nonce);
    assertArrayEquals(theirs.doFinal(PLAIN), ours.doFinal(PLAIN));
    assertThrows(IllegalStateException.class, () -> ours.doFinal(PLAIN));
  }

  @Test
  public void eachInitWithoutAnIvDrawsANewOne() throws Exception {
    Cipher cipher = cipher("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, null);
    byte[] first = cipher.getIV();
    cipher.init(Cipher.ENCRYPT_MODE, KEY);
    assertEquals(12, first.length);
    assertFalse(Arrays.equals(first, cipher.getIV()));
  }

  @Test
  public void aPlayerCanSeek() throws Exception {
    byte[] sealed =
        HEX.parseHex("4dcc8df7c66c6bd8302ddcae09cffd4a76918a905535372c4ed3e5cc790f3b6f8bffade8ad");
    Cipher cipher = cipher("AES/CTR/NoPadding", Cipher.DECRYPT_MODE, new SeekParameterSpec(IV, 20));
    for (int again = 0; again < 2; again++) {
      assertArrayEquals(Arrays.copyOfRange(PLAIN, 20, 37), cipher.doFinal(sealed, 20, 17));
    }
    assertThrows(
        InvalidAlgorithmParameterException.class,
        () -> cipher("AES/OFB/NoPadding", Cipher.DECRYPT_MODE, new SeekParameterSpec(IV, 20)));
  }

  @Test
  public void aStreamOpensOnlyWhatIsWhole() throws Exception {
    var spec = new GCMParameterSpec(128, IV);
    byte[] sealed = cipher("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, spec).doFinal(new byte[9000]);
    Cipher opener = cipher("AES/GCM/NoPadding", Cipher.DECRYPT_MODE, spec);
    var whole = new CipherInputStream(new ByteArrayInputStream(sealed), opener);
    assertArrayEquals(new byte[9000], whole.readAllBytes());
    var cut = new CipherInputStream(new ByteArrayInputStream(sealed, 0, 9000), opener);
    assertThrows(IOException.class, cut::read);
  }

  @Test
  public void aFailedCallLeavesNothingAndAShortUpdateCanBeRepeated() throws Exception {
    var spec = new IvParameterSpec(IV);
    for (int length : new int[] {64, 4096}) {
      byte[] sealed = cipher("SEED/CBC/NoPadding", 1, spec).doFinal(Arrays.copyOf(PLAIN, length));
      Cipher opener = cipher("SEED/CBC/PKCS5Padding", Cipher.DECRYPT_MODE, spec);
      byte[] output = new byte[length];
      assertThrows(ShortBufferException.class, () -> opener.update(sealed, 0, 40, new byte[31]));
      assertArrayEquals(Arrays.copyOf(PLAIN, 16), opener.update(sealed, 0, 17));
      assertThrows(
          BadPaddingException.class, () -> opener.doFinal(sealed, 17, length - 17, output));
      assertArrayEquals(new byte[length], output);
    }
  }

  @Test
  public void keysWrapAsInTheJdk() throws Exception {
    var pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
    Key[] keys = {pair.getPublic(), pair.getPrivate(), new SecretKeySpec(IV, "SEED")};
    for (String name : new String[] {"AESWrap", "AES/KW/NoPadding", "AES/KWP/NoPadding", "AES"}) {
      for (int kind = name.matches(".*(Wrap|KW/).*") ? 3 : 1; kind <= 3; kind++) {
        Key key = keys[kind - 1];
        Cipher jdk = Cipher.getInstance(name, "SunJCE");
        jdk.init(Cipher.WRAP_MODE, KEY);
        byte[] wrapped = cipher(name, Cipher.WRAP_MODE, null).wrap(key);
        assertArrayEquals(jdk.wrap(key), wrapped);
        Cipher unwrapper = cipher(name, Cipher.UNWRAP_MODE, null);
        assertEquals(key, unwrapper.unwrap(wrapped, key.getAlgorithm(), kind));
        wrapped[wrapped.length - 1] ^= 1;
        assertThrows(InvalidKeyException.class, () -> unwrapper.unwrap(wrapped, "AES", 3));
      }
    }
    Cipher theirs = Cipher.getInstance("SEEDWrap", new BouncyCastleProvider());
    theirs.init(Cipher.WRAP_MODE, KEY);
    assertArrayEquals(theirs.wrap(KEY), cipher("SEEDWrap", Cipher.WRAP_MODE, null).wrap(KEY));
  }

  @Test
  public void aFailedInitLeavesNothingUsable() throws Exception {
    Cipher cipher = cipher("AES/CBC/PKCS5Padding", Cipher.ENCRYPT_MODE, new IvParameterSpec(IV));
    assertThrows(InvalidKeyException.class, () -> cipher.init(1, new SecretKeySpec(PLAIN, "AES")));
    assertThrows(IllegalStateException.class, () -> cipher.update(PLAIN));
    assertThrows(IllegalStateException.class, () -> cipher.doFinal(PLAIN));
    assertThrows(IllegalStateException.class, () -> cipher.getOutputSize(1));
  }

  @Test
  public void closingAStreamGivesNoSecondMessage() throws Exception {
    Cipher sealer = cipher("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, null);
    try (var stream = new CipherInputStream(new ByteArrayInputStream(PLAIN), sealer)) {
      assertEquals(PLAIN.length + 16, stream.readAllBytes().length);
    }
    assertThrows(IllegalStateException.class, () -> sealer.doFinal(PLAIN));
    assertThrows(IllegalStateException.class, () -> sealer.doFinal(new byte[0]));
  }

  @Test
  public void ccmAndKeyWrapHoldTheirInput() throws Exception {
    assertNull(cipher("AES/KWP/NoPadding", Cipher.ENCRYPT_MODE, null).update(PLAIN));
    Cipher ccm = cipher("AES/CCM/NoPadding", Cipher.ENCRYPT_MODE, null);
    assertEquals(0, ccm.update(PLAIN).length);
    // Without parameters the tag has 64 bits, as with an IvParameterSpec.
    assertEquals(PLAIN.length + 8, ccm.doFinal().length);
  }

  @Test
  public void anOverlapThatOnlyAddressesShowIsHandled() throws Exception {
    var spec = new IvParameterSpec(IV);
    byte[] expected = cipher("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, spec).doFinal(PLAIN);
    for (int shift : new int[] {0, 1, 16}) {
      // On Android a direct buffer has an array, which its read-only view hides.
      ByteBuffer whole = ByteBuffer.allocateDirect(64).put(0, PLAIN);
      ByteBuffer output = whole.slice(shift, PLAIN.length);
      cipher("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, spec)
          .doFinal(whole.asReadOnlyBuffer().limit(PLAIN.length), output);
      assertEquals(ByteBuffer.wrap(expected), output.flip());
    }
  }

  @Test
  public void aKeyThatGoesOnBeingUsedGivesTheSameResults() throws Exception {
    Cipher cipher = cipher("SEED/CBC/PKCS5Padding", Cipher.ENCRYPT_MODE, new IvParameterSpec(IV));
    byte[] expected = cipher.doFinal(PLAIN);
    for (int message = 0; message < 30; message++) {
      int held = message % 3;
      cipher.update(PLAIN, 0, held);
      assertArrayEquals(expected, cipher.doFinal(PLAIN, held, PLAIN.length - held));
    }
  }

  @Test
  public void cmacTakesPieces() throws Exception {
    String[][] cases = {
      {"AESCMAC", "504bed91b388b16390d40836c3071318"},
      {"SEED-CMAC", "e6ddf38e63a48fee22e518328d63bc28"},
    };
    for (String[] known : cases) {
      Mac mac = Mac.getInstance(known[0], OURS);
      mac.init(KEY);
      mac.update(new byte[5000]);
      mac.reset();
      mac.update(PLAIN[0]);
      mac.update(ByteBuffer.allocateDirect(19).put(PLAIN, 1, 19).flip());
      mac.update(PLAIN, 20, 17);
      assertEquals(known[1], HEX.formatHex(mac.doFinal()));
      assertEquals(known[1], HEX.formatHex(mac.doFinal(PLAIN)));
      assertThrows(InvalidKeyException.class, () -> mac.init(new SecretKeySpec(PLAIN, "AES")));
    }
  }

  @Test
  public void keysAreRandomAndOfTheLengthAskedFor() throws Exception {
    KeyGenerator seed = KeyGenerator.getInstance("SEED", OURS);
    assertEquals(16, seed.generateKey().getEncoded().length);
    assertFalse(seed.generateKey().equals(seed.generateKey()));
    assertThrows(InvalidParameterException.class, () -> seed.init(256));
    KeyGenerator wide = KeyGenerator.getInstance("Rijndael-256", OURS);
    wide.init(192);
    assertEquals(24, wide.generateKey().getEncoded().length);
  }

  @Test
  public void parametersAreWrittenInDerAndReadAsTheJdkWritesThem() throws Exception {
    for (int length : new int[] {1, 12, 127, 128, 300}) {
      for (int bits : new int[] {96, 128}) {
        var jdk = AlgorithmParameters.getInstance("GCM", "SunJCE");
        jdk.init(new GCMParameterSpec(bits, Arrays.copyOf(PLAIN, length)));
        var ours = AlgorithmParameters.getInstance("GCM", OURS);
        byte[] encoded = jdk.getEncoded();
        ours.init(encoded);
        assertEquals(bits, ours.getParameterSpec(GCMParameterSpec.class).getTLen());
        // JDK 17 spells out a length of 12 bytes, which DER leaves out.
        var der = new GCMParameters(Arrays.copyOf(PLAIN, length), bits / 8);
        assertArrayEquals(der.getEncoded(), ours.getEncoded());
        AlgorithmParameters.getInstance("GCM", OURS).init(der.getEncoded());
        for (int other = 0; other < encoded.length + 3; other++) {
          byte[] wrong = Arrays.copyOf(encoded, other);
          wrong = other == encoded.length ? Arrays.copyOfRange(encoded, 1, other) : wrong;
          var fresh = AlgorithmParameters.getInstance("GCM", OURS);
          byte[] given = wrong;
          assertThrows(IOException.class, () -> fresh.init(given));
        }
      }
    }
    var seed = AlgorithmParameters.getInstance("SEED", OURS);
    seed.init(HEX.parseHex("0410" + HEX.formatHex(IV)));
    assertArrayEquals(IV, seed.getParameterSpec(IvParameterSpec.class).getIV());
  }
}
