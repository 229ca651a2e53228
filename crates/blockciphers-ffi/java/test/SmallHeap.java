import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCipher;
import blockciphers.BlockCiphersProvider;
import blockciphers.EncryptedFiles;
import blockciphers.EncryptingOutputStream;
import blockciphers.FileCost;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import javax.crypto.Cipher;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Tasks that each get a JVM with little memory. */
public final class SmallHeap {
  private static final HexFormat HEX = HexFormat.of();
  private static final byte[] KEY = HEX.parseHex("000102030405060708090a0b0c0d0e0f");
  private static final byte[] NONCE = HEX.parseHex("101112131415161718191a1b");
  private static final Provider PROVIDER = new BlockCiphersProvider();

  private static Cipher gcm(int purpose) throws Exception {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding", PROVIDER);
    cipher.init(purpose, new SecretKeySpec(KEY, "AES"), new GCMParameterSpec(128, NONCE));
    return cipher;
  }

  /** Returns the tag of this many zeros. */
  private static String stream(long length) throws Exception {
    long[] total = {0};
    byte[] last = new byte[16];
    OutputStream sink =
        new OutputStream() {
          @Override
          public void write(int single) {
            throw new AssertionError();
          }

          @Override
          public void write(byte[] bytes, int offset, int count) {
            total[0] += count;
            System.arraycopy(bytes, offset, last, 0, Math.min(count, 16));
          }
        };
    byte[] zeros = new byte[1 << 16];
    try (var stream = new CipherOutputStream(sink, gcm(Cipher.ENCRYPT_MODE))) {
      for (long left = length; left > 0; left -= zeros.length) {
        stream.write(zeros, 0, (int) Math.min(left, zeros.length));
      }
    }
    assertEquals(length + 16, total[0]);
    return HEX.formatHex(last);
  }

  private static void abandon() throws Exception {
    // Their native memory comes to 1.8 GB.
    for (int i = 0; i < 200_000; i++) {
      gcm(Cipher.ENCRYPT_MODE).update(KEY);
    }
    String status = Files.readString(Path.of("/proc/self/status"));
    long peak = Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
    assertTrue(peak + " KiB", peak < 400_000);
  }

  private static void open() throws Exception {
    int length = 40 << 20;
    byte[] sealed = gcm(Cipher.ENCRYPT_MODE).doFinal(new byte[length]);
    var whole = new BlockCipher("aes-128", "gcm", "none", KEY);
    int zeros = Arrays.hashCode(new byte[length]);
    assertEquals(zeros, Arrays.hashCode(whole.decrypt(NONCE, sealed)));
    assertEquals(zeros, Arrays.hashCode(gcm(Cipher.DECRYPT_MODE).doFinal(sealed)));
  }

  /** Sends 2 GB through both file streams, with a pipe between them. */
  private static void file() throws Exception {
    FileSecret secret = FileSecret.token(FileSecret.randomToken());
    Pipe pipe = Pipe.open();
    int chunks = 1 << 15;
    Callable<FileCost> encrypt =
        () -> {
          OutputStream sink = Channels.newOutputStream(pipe.sink());
          var stream = new EncryptingOutputStream(sink, secret, FileOptions.DEFAULT);
          byte[] zeros = new byte[1 << 16];
          try (stream) {
            for (int i = 0; i < chunks; i++) {
              stream.write(zeros);
            }
            stream.finish();
          }
          return stream.cost();
        };
    var encrypting = ForkJoinPool.commonPool().submit(encrypt);
    var source = Channels.newInputStream(pipe.source());
    OutputStream nowhere = OutputStream.nullOutputStream();
    FileCost cost = EncryptedFiles.decrypt(source, nowhere, secret, FileOptions.DEFAULT);
    assertEquals((long) chunks << 16, cost.bytes);
    assertEquals(cost.bytes, encrypting.get().bytes);
  }

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "stream" -> {
        assertEquals("6dba9869d4d9b59fc07d439290a59f6d", stream((1 << 30) + 1));
        stream(5L << 29);
      }
      case "abandon" -> abandon();
      case "file" -> file();
      case "open" -> open();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }
}
