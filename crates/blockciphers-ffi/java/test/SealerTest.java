import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import blockciphers.Sealer;
import java.security.InvalidKeyException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import org.junit.Test;

/** XAES-256-GCM in one call. */
public class SealerTest {
  private static final byte[] KEY = Sealer.randomKey();
  private static final byte[] FIELD = {1, 2, 3};

  @Test(timeout = 120_000)
  public void threadsShareOne() throws Exception {
    try (Sealer sealer = new Sealer(KEY)) {
      ThreadsTest.onFourThreads(
          20_000,
          random -> {
            byte[] message = new byte[random.nextInt(300)];
            random.nextBytes(message);
            assertArrayEquals(message, sealer.open(sealer.seal(message, FIELD), FIELD));
          });
    }
  }

  @Test
  public void anyChangeIsRefused() throws Exception {
    Sealer sealer = new Sealer(KEY);
    byte[] sealed = sealer.seal(FIELD, null);
    assertFalse(Arrays.equals(sealed, sealer.seal(FIELD, null)));
    assertThrows(AEADBadTagException.class, () -> sealer.open(sealed, FIELD));
    for (int i = 0; i < sealed.length; i++) {
      byte[] cut = Arrays.copyOf(sealed, i);
      byte[] changed = sealed.clone();
      changed[i] ^= 1;
      assertThrows(AEADBadTagException.class, () -> sealer.open(cut, null));
      assertThrows(AEADBadTagException.class, () -> sealer.open(changed, null));
    }
    sealer.close();
    assertThrows(IllegalStateException.class, () -> sealer.open(sealed, null));
    assertThrows(InvalidKeyException.class, () -> new Sealer(new byte[16]));
  }
}
