import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCipher;
import java.nio.ByteBuffer;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.crypto.AEADBadTagException;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.engines.RijndaelEngine;
import org.bouncycastle.crypto.engines.SEEDEngine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.paddings.PaddedBufferedBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.junit.Test;

public class BlockCipherTest {
  private static final int[] LENGTHS = {0, 1, 16, 33, 240, 241, 496, 497, 1500, 70_000};
  private final Random random = new Random(1);

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static void check(BlockCipher ours, byte[] iv, byte[] aad, byte[] plain, byte[] expected)
      throws Exception {
    assertArrayEquals(expected, ours.encrypt(iv, aad, plain));
    assertArrayEquals(plain, ours.decrypt(iv, aad, expected));
    int size = expected.length + 7;
    for (var whole : Arrays.asList(ByteBuffer.allocateDirect(size), ByteBuffer.allocate(size))) {
      ByteBuffer view = whole.position(3).slice().position(4);
      assertEquals(expected.length, ours.encrypt(iv, aad, ByteBuffer.wrap(plain), view));
      assertEquals(ByteBuffer.wrap(expected), view.flip().position(4));
      ByteBuffer inPlace = view.duplicate();
      assertEquals(plain.length, ours.decrypt(iv, aad, view, inPlace));
      assertEquals(ByteBuffer.wrap(plain), inPlace.flip().position(4));
    }
  }

  @Test
  public void aesMatchesTheJdk() throws Exception {
    for (String mode : new String[] {"ecb", "cbc", "cfb", "ofb", "ctr", "gcm"}) {
      boolean padded = mode.equals("ecb") || mode.equals("cbc");
      for (int length : LENGTHS) {
        byte[] key = bytes(32);
        byte[] iv = mode.equals("ecb") ? null : bytes(16);
        byte[] aad = mode.equals("gcm") ? bytes(length) : null;
        Cipher jdk = Cipher.getInstance("AES/" + mode + (padded ? "/PKCS5Padding" : "/NoPadding"));
        var spec = iv == null ? null : new IvParameterSpec(iv);
        var secret = new SecretKeySpec(key, "AES");
        jdk.init(Cipher.ENCRYPT_MODE, secret, aad == null ? spec : new GCMParameterSpec(128, iv));
        if (aad != null) {
          jdk.updateAAD(aad);
        }
        byte[] plain = bytes(length);
        try (var ours = new BlockCipher("AES-256", mode, padded ? "pkcs7" : "none", key)) {
          check(ours, iv, aad, plain, jdk.doFinal(plain));
        }
      }
    }
  }

  @Test
  public void seedAndRijndaelMatchBouncyCastle() throws Exception {
    String[] names = {"seed", "rijndael192-k128", "rijndael256-k128"};
    for (int i = 0; i < names.length; i++) {
      var engine = i == 0 ? new SEEDEngine() : new RijndaelEngine(128 + 64 * i);
      var theirs = new PaddedBufferedBlockCipher(CBCBlockCipher.newInstance(engine));
      for (int length : LENGTHS) {
        byte[] key = bytes(16);
        byte[] iv = bytes(engine.getBlockSize());
        byte[] plain = bytes(length);
        theirs.init(true, new ParametersWithIV(new KeyParameter(key), iv));
        byte[] expected = new byte[theirs.getOutputSize(length)];
        theirs.doFinal(expected, theirs.processBytes(plain, 0, length, expected, 0));
        try (var ours = new BlockCipher(names[i], "cbc", "pkcs7", key)) {
          check(ours, iv, null, plain, expected);
        }
      }
    }
  }

  @Test
  public void failuresAreTheUsualExceptions() throws Exception {
    byte[] block = new byte[16];
    assertThrows(NoSuchAlgorithmException.class, () -> new BlockCipher("x", "cbc", "none", block));
    assertThrows(NoSuchPaddingException.class, () -> new BlockCipher("seed", "cbc", "\0", block));
    assertThrows(InvalidKeyException.class, () -> new BlockCipher("aes-256", "cbc", "none", block));
    try (var cbc = new BlockCipher("seed", "cbc", "pkcs7", block, "table");
        var gcm = new BlockCipher("seed", "gcm", "none", block)) {
      assertEquals("table", cbc.getBackend());
      assertThrows(InvalidAlgorithmParameterException.class, () -> cbc.encrypt(null, block));
      assertThrows(IllegalBlockSizeException.class, () -> cbc.decrypt(block, new byte[15]));
      assertThrows(IllegalBlockSizeException.class, () -> cbc.ciphertextLength(Integer.MAX_VALUE));
      assertThrows(BadPaddingException.class, () -> cbc.decrypt(block, block));
      assertThrows(AEADBadTagException.class, () -> gcm.decrypt(block, block));
      ByteBuffer small = ByteBuffer.allocateDirect(16);
      assertThrows(
          ShortBufferException.class, () -> cbc.encrypt(block, null, small.duplicate(), small));
      assertThrows(NullPointerException.class, () -> cbc.encrypt(block, null));
    }
  }

  @Test
  public void aFailedCallLeavesNoPlaintext() throws Exception {
    byte[] block = bytes(16);
    try (var cbc = new BlockCipher("seed", "cbc", "pkcs7", block);
        var gcm = new BlockCipher("aes-128", "gcm", "none", block)) {
      for (int length : new int[] {40, 4000}) {
        byte[] plain = bytes(length);
        byte[] sealed = gcm.encrypt(block, plain);
        ByteBuffer direct = ByteBuffer.allocateDirect(4016);
        for (var output : Arrays.asList(ByteBuffer.allocate(4016), direct)) {
          assertThrows(
              InvalidAlgorithmParameterException.class,
              () -> cbc.encrypt(new byte[3], null, ByteBuffer.wrap(plain), output));
          assertThrows(
              AEADBadTagException.class,
              () -> gcm.decrypt(block, block, ByteBuffer.wrap(sealed), output));
          assertEquals(ByteBuffer.allocate(4016), output);
          // The output needs no room for the tag.
          gcm.decrypt(block, null, ByteBuffer.wrap(sealed), output.limit(length));
          assertEquals(ByteBuffer.wrap(plain), output.flip());
        }
      }
    }
  }

  @Test
  public void theFurtherModesWorkToo() throws Exception {
    for (String mode : new String[] {"ccm", "gcm-siv", "kw", "kwp", "cbc-cts", "hctr2", "cfb8"}) {
      byte[] iv = mode.startsWith("kw") ? null : bytes(mode.contains("cm") ? 12 : 16);
      try (var ours = new BlockCipher("aes-128", mode, "none", bytes(16))) {
        for (byte[] plain : Arrays.asList(bytes(24), bytes(2000))) {
          check(ours, iv, null, plain, ours.encrypt(iv, plain));
        }
      }
    }
  }

  @Test(timeout = 60_000)
  public void closingWhileOtherThreadsWorkNeverGivesAWrongResult() throws Exception {
    byte[] iv = bytes(16);
    var threads = Executors.newFixedThreadPool(4);
    for (int trial = 0; trial < 50; trial++) {
      var cipher = new BlockCipher("seed", "ctr", "none", iv);
      // Short messages compete for the scratch buffer.
      int length = trial % 2 == 0 ? 4096 : 100;
      var started = new CountDownLatch(4);
      Callable<Void> work =
          () -> {
            byte[] plain = bytes(length);
            byte[] expected;
            try (var own = new BlockCipher("seed", "ctr", "none", iv)) {
              expected = own.encrypt(iv, plain);
            }
            for (int call = 0; ; call++) {
              assertArrayEquals(expected, cipher.encrypt(iv, plain));
              if (call == 100) {
                started.countDown();
              }
            }
          };
      var workers = Stream.generate(() -> threads.submit(work)).limit(4).toList();
      started.await();
      cipher.close();
      cipher.close();
      for (var worker : workers) {
        Throwable cause = assertThrows(ExecutionException.class, worker::get).getCause();
        assertTrue(cause.toString(), cause instanceof IllegalStateException);
      }
      assertThrows(IllegalStateException.class, cipher::getBackend);
    }
    threads.shutdown();
  }
}
