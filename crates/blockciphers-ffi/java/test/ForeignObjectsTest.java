import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import blockciphers.BlockCiphersProvider;
import java.security.AlgorithmParameters;
import java.security.Key;
import java.security.Provider;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.Test;

/** Keys and specs that hand out their own arrays. None may be written, and none may be kept. */
public class ForeignObjectsTest {
  private static final Provider OURS = new BlockCiphersProvider();
  private static final byte[] BYTES = "sixteen bytes ..".getBytes();
  private static final byte[] PLAIN = "meter 0042 read 17.5 kWh at 06:00 UTC".getBytes();

  private record OpenKey(byte[] getEncoded, String getAlgorithm, String getFormat)
      implements SecretKey {}

  private static Key openKey(byte[] own) {
    return new OpenKey(own, "AES", "RAW");
  }

  private static IvParameterSpec openIv(byte[] own) {
    return new IvParameterSpec(own) {
      @Override
      public byte[] getIV() {
        return own;
      }
    };
  }

  private static GCMParameterSpec openNonce(byte[] own) {
    return new GCMParameterSpec(128, own) {
      @Override
      public byte[] getIV() {
        return own;
      }
    };
  }

  private static byte[] byTheJdk(String name, byte[] key) throws Exception {
    Cipher jdk = Cipher.getInstance(name, "SunJCE");
    var spec = name.contains("GCM") ? new GCMParameterSpec(128, BYTES) : new IvParameterSpec(BYTES);
    jdk.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), spec);
    return jdk.doFinal(PLAIN);
  }

  @Test
  public void androidsPasswordKeySurvivesEveryMessage() throws Exception {
    Key key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA1", Platform.androidsBouncyCastle())
            .generateSecret(new PBEKeySpec("orchard".toCharArray(), BYTES, 10, 256));
    byte[] expected = byTheJdk("AES/CBC/PKCS5Padding", key.getEncoded().clone());
    Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding", OURS);
    for (int message = 0; message < 3; message++) {
      cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(BYTES));
      assertArrayEquals(expected, cipher.doFinal(PLAIN));
    }
  }

  @Test
  public void noKeyIsWritten() throws Exception {
    byte[] own = BYTES.clone();
    Key key = openKey(own);
    Mac mac = Mac.getInstance("AESCMAC", OURS);
    Cipher wrapper = Cipher.getInstance("AESWrap", OURS);
    for (int again = 0; again < 2; again++) {
      mac.init(key);
      mac.doFinal(PLAIN);
      wrapper.init(Cipher.WRAP_MODE, key);
      wrapper.wrap(key);
      assertThrows(Exception.class, () -> wrapper.init(Cipher.WRAP_MODE, key, openNonce(own)));
      wrapper.init(Cipher.WRAP_MODE, openKey(new byte[32]));
      assertArrayEquals(BYTES, own);
    }
  }

  @Test
  public void noKeyOrIvIsKept() throws Exception {
    for (String name : new String[] {"AES/CTR/NoPadding", "AES/GCM/NoPadding"}) {
      byte[] key = BYTES.clone();
      byte[] iv = BYTES.clone();
      Cipher cipher = Cipher.getInstance(name, OURS);
      var spec = name.contains("GCM") ? openNonce(iv) : openIv(iv);
      cipher.init(Cipher.ENCRYPT_MODE, openKey(key), spec);
      Arrays.fill(key, (byte) 1);
      Arrays.fill(iv, (byte) 2);
      Arrays.fill(cipher.getIV(), (byte) 3);
      assertArrayEquals(byTheJdk(name, BYTES), cipher.doFinal(PLAIN));
      // The same objects, with new contents, are a new key and a new nonce.
      cipher.init(Cipher.ENCRYPT_MODE, openKey(key), spec);
      assertFalse(Arrays.equals(byTheJdk(name, BYTES), cipher.doFinal(PLAIN)));
      iv[0]++;
      cipher.init(Cipher.ENCRYPT_MODE, openKey(key), spec);
    }
    byte[] key = BYTES.clone();
    Mac mac = Mac.getInstance("AESCMAC", OURS);
    mac.init(openKey(key));
    byte[] expected = mac.doFinal(PLAIN);
    key[0]++;
    assertArrayEquals(expected, mac.doFinal(PLAIN));
  }

  @Test
  public void parametersKeepTheirOwnIv() throws Exception {
    for (String name : new String[] {"AES", "GCM"}) {
      byte[] iv = BYTES.clone();
      var parameters = AlgorithmParameters.getInstance(name, OURS);
      parameters.init(name.equals("GCM") ? openNonce(iv) : openIv(iv));
      byte[] encoded = parameters.getEncoded();
      iv[0]++;
      parameters.getEncoded("RAW")[0]++;
      assertArrayEquals(encoded, parameters.getEncoded());
    }
  }

  @Test
  public void parametersTakeWhatOtherProvidersGiveThem() throws Exception {
    for (int length : new int[] {8, 12, 16}) {
      byte[] iv = Arrays.copyOf(BYTES, length);
      // A bare IV that happens to begin as DER would.
      iv[0] = 4;
      iv[1] = (byte) (length - 2);
      for (int way = 0; way < 3; way++) {
        var parameters = AlgorithmParameters.getInstance("AES", OURS);
        switch (way) {
          case 0 -> parameters.init(iv, "RAW");
          case 1 -> parameters.init(iv);
          default -> parameters.init(new IvParameterSpec(iv));
        }
        assertArrayEquals(iv, parameters.getEncoded("RAW"));
        assertArrayEquals(iv, parameters.getParameterSpec(IvParameterSpec.class).getIV());
        assertEquals(length + 2, parameters.getEncoded().length);
      }
    }
  }
}
