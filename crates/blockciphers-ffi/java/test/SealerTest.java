import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import blockciphers.Sealer;
import java.security.InvalidKeyException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.AEADBadTagException;
import org.junit.Test;

/** XAES-256-GCM in one call. */
public class SealerTest {
  private static final byte[] KEY = Sealer.randomKey();
  private static final byte[] FIELD = {1, 2, 3};

  private static byte[] command(String action, byte[] input) throws Exception {
    List<String> words =
        List.of(
            System.getProperty("costbench"), "raw", action, "--cipher=aes-256", "--mode=xaes-gcm",
            "--iv-first", "--aad=010203", "--key=" + HexFormat.of().formatHex(KEY));
    Process process = new ProcessBuilder(words).start();
    try (var to = process.getOutputStream()) {
      to.write(input);
    }
    byte[] output = process.getInputStream().readAllBytes();
    assertEquals(0, process.waitFor());
    return output;
  }

  @Test
  public void messagesGoBothWaysWithTheCommand() throws Exception {
    try (Sealer sealer = new Sealer(KEY)) {
      for (int length : new int[] {0, 1, 64, 5000}) {
        byte[] message = Arrays.copyOf(KEY, length);
        assertArrayEquals(message, command("decrypt", sealer.seal(message, FIELD)));
        assertArrayEquals(message, sealer.open(command("encrypt", message), FIELD));
      }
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
