import blockciphers.BlockCipher;
import blockciphers.BlockCiphersProvider;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Uses its ciphers after collections, while others take over whatever memory was freed. */
public final class MinifiedApp {
  private static Cipher start(String transformation, Cipher cipher, byte[] key) throws Exception {
    String name = transformation.substring(0, transformation.indexOf('/'));
    cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, name), new IvParameterSpec(key));
    return cipher;
  }

  /** Returns once a collection has queued what it found. The next allocations then free that. */
  private static void awaitCollection() throws Exception {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    // Made in a frame of its own. Inlined, the object would stay alive in one of our locals.
    FutureTask<Object> maker = new FutureTask<>(() -> new PhantomReference<>(new Object(), queue));
    maker.run();
    Object witness = maker.get();
    do {
      System.gc();
    } while (queue.remove(100) != witness);
  }

  public static void main(String[] arguments) throws Exception {
    String name = "AES/CBC/PKCS5Padding";
    byte[] key = new byte[16];
    byte[] message = new byte[2000];
    byte[] expected = start(name, Cipher.getInstance(name, "SunJCE"), key).doFinal(message);
    BlockCipher whole = new BlockCipher("aes-128", "cbc", "pkcs7", key);
    Cipher provided = start(name, Cipher.getInstance(name, new BlockCiphersProvider()), key);
    byte[] litter = new byte[6144];
    Arrays.fill(litter, (byte) 0x55);
    List<Object> others = new ArrayList<>();
    for (int round = 0; round < 10; round++) {
      awaitCollection();
      for (int i = 0; i < 50; i++) {
        others.add(ByteBuffer.allocateDirect(litter.length).put(litter));
        others.add(new BlockCipher("aes-128", "cbc", "pkcs7", Arrays.copyOf(litter, 16)));
      }
      if (!Arrays.equals(expected, whole.encrypt(key, message))
          || !Arrays.equals(expected, provided.doFinal(message))) {
        throw new AssertionError("wrong ciphertext beside " + others.size() + " other objects");
      }
    }
  }
}
