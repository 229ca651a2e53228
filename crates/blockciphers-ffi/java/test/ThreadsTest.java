import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCiphersProvider;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.Provider;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.Test;

/** Threads that share one object may muddle its message, and nothing worse. */
public class ThreadsTest {
  private static final Provider OURS = new BlockCiphersProvider();
  private static final Key KEY = new SecretKeySpec("sixteen bytes ..".getBytes(), "AES");

  interface Step {
    void run(Random random) throws Exception;
  }

  private static void muddle(int steps, Step step) throws Exception {
    onFourThreads(
        steps,
        random -> {
          try {
            step.run(random);
          } catch (GeneralSecurityException | IllegalStateException muddled) {
            // Another thread's bytes, or its init, came in between.
          }
        });
  }

  static void onFourThreads(int steps, Step step) throws Exception {
    Callable<Void> work =
        () -> {
          Random random = new Random();
          for (int count = 0; count < steps; count++) {
            step.run(random);
          }
          return null;
        };
    var threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Void> result : threads.invokeAll(Collections.nCopies(4, work))) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test(timeout = 120_000)
  public void aSharedCipherNeverBreaks() throws Exception {
    for (String name : new String[] {"AES/CBC/PKCS5Padding", "AES/CTS/NoPadding"}) {
      Cipher cipher = Cipher.getInstance(name, OURS);
      var iv = new IvParameterSpec(new byte[16]);
      cipher.init(Cipher.ENCRYPT_MODE, KEY, iv);
      muddle(
          30_000,
          random -> {
            byte[] piece = new byte[random.nextInt(70)];
            switch (random.nextInt(12)) {
              case 0 -> cipher.init(1 + random.nextInt(2), KEY, iv);
              case 1 -> cipher.doFinal(piece);
              default -> cipher.update(piece);
            }
          });
    }
  }

  @Test(timeout = 120_000)
  public void aLongUpdateKeepsItsKeyWhileAnotherThreadFinishes() throws Exception {
    Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding", OURS);
    cipher.init(Cipher.ENCRYPT_MODE, KEY);
    byte[] zeros = new byte[1 << 20];
    byte[] expected = cipher.doFinal(zeros);
    muddle(
        300,
        random -> {
          assertTrue(Arrays.equals(expected, cipher.update(zeros)));
          cipher.doFinal();
        });
  }

  @Test(timeout = 120_000)
  public void aSharedMacNeverBreaks() throws Exception {
    Mac mac = Mac.getInstance("AESCMAC", OURS);
    mac.init(KEY);
    byte[] expected = mac.doFinal(new byte[40]);
    muddle(
        50_000,
        random -> {
          switch (random.nextInt(12)) {
            case 0 -> mac.init(KEY);
            case 1 -> mac.doFinal();
            default -> mac.update(new byte[random.nextInt(40)]);
          }
        });
    mac.reset();
    assertArrayEquals(expected, mac.doFinal(new byte[40]));
  }
}
