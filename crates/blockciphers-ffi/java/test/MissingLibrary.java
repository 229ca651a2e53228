import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCipher;
import blockciphers.BlockCiphersProvider;
import java.security.NoSuchAlgorithmException;
import java.security.Security;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;

/** Runs where the native library cannot be unpacked. The app's AES must still work. */
public final class MissingLibrary {
  public static void main(String[] arguments) throws Exception {
    Security.insertProviderAt(new BlockCiphersProvider(), 1);
    var key = KeyGenerator.getInstance("AES").generateKey();
    for (String name : new String[] {"AES", "AES/CBC/PKCS5Padding", "AES/GCM/NoPadding"}) {
      Cipher cipher = Cipher.getInstance(name);
      cipher.init(Cipher.ENCRYPT_MODE, key);
      byte[] sealed = cipher.doFinal(new byte[5]);
      cipher.init(Cipher.DECRYPT_MODE, key, cipher.getParameters());
      assertEquals(5, cipher.doFinal(sealed).length);
      assertEquals("SunJCE", cipher.getProvider().getName());
      var refusal =
          assertThrows(
              NoSuchAlgorithmException.class,
              () -> new BlockCipher("seed", "gcm", "none", new byte[16]));
      assertTrue(refusal.getMessage(), refusal.getMessage().contains("java.io.tmpdir"));
    }
  }
}
