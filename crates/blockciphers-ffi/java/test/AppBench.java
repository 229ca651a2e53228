import blockciphers.BlockCiphersProvider;
import blockciphers.EncryptingOutputStream;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import blockciphers.Sealer;
import com.sun.management.ThreadMXBean;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.conscrypt.Conscrypt;

/** AES as apps use it, with an init for each message and a new array for each result. */
public final class AppBench {
  private static final SecretKeySpec KEY = new SecretKeySpec(new byte[16], "AES");
  private static byte[] sink;

  private static Provider provider(String name) {
    return switch (name) {
      case "blockciphers-jni" -> new BlockCiphersProvider();
      case "conscrypt" -> Conscrypt.newProvider();
      default -> Security.getProvider("SunJCE");
    };
  }

  private static Rounds.Calls messages(Provider provider, String mode, int purpose, byte[] input)
      throws Exception {
    boolean isGcm = mode.equals("gcm");
    Cipher cipher =
        Cipher.getInstance(isGcm ? "AES/GCM/NoPadding" : "AES/CBC/PKCS5Padding", provider);
    byte[] iv = new byte[isGcm ? 12 : 16];
    return count -> {
      for (int i = 0; i < count; i++) {
        cipher.init(purpose, KEY, isGcm ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
        iv[0] ^= purpose == Cipher.ENCRYPT_MODE ? 1 : 0;
        sink = cipher.doFinal(input);
      }
    };
  }

  private static void speed(String[] providers) throws Exception {
    List<Rounds.Case> cases = new ArrayList<>();
    for (String mode : new String[] {"gcm", "cbc"}) {
      for (int length : new int[] {64, 16384}) {
        byte[] plain = new byte[length];
        messages(provider("sunjce"), mode, Cipher.ENCRYPT_MODE, plain).run(1);
        byte[] sealed = sink;
        for (String name : providers) {
          for (boolean encrypts : new boolean[] {true, false}) {
            var calls = messages(provider(name), mode, encrypts ? 1 : 2, encrypts ? plain : sealed);
            calls.run(1);
            if (!Arrays.equals(sink, encrypts ? sealed : plain)) {
              throw new AssertionError(name + " gave a wrong result in " + mode);
            }
            String task = mode + (encrypts ? " encrypt " : " decrypt ") + length;
            cases.add(new Rounds.Case(name + " auto auto aes-128 " + task, calls));
          }
        }
      }
    }
    Rounds.print(cases);
  }

  /** A field under a drawn nonce, by {@code Sealer} and by Conscrypt, and a small file. */
  private static void everyday() throws Exception {
    Sealer sealer = new Sealer(Sealer.randomKey());
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding", provider("conscrypt"));
    SecretKeySpec key = new SecretKeySpec(Sealer.randomKey(), "AES");
    FileSecret secret = FileSecret.key(Sealer.randomKey());
    SecureRandom random = new SecureRandom();
    Rounds.Calls ours =
        count -> {
          for (int i = 0; i < count; i++) {
            sink = sealer.seal(new byte[64], null);
          }
        };
    Rounds.Calls theirs =
        count -> {
          for (int i = 0; i < count; i++) {
            byte[] nonce = new byte[12];
            random.nextBytes(nonce);
            cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce));
            sink = cipher.doFinal(new byte[64]);
          }
        };
    Rounds.Calls file =
        count -> {
          for (int i = 0; i < count; i++) {
            OutputStream nowhere = OutputStream.nullOutputStream();
            try (var output = new EncryptingOutputStream(nowhere, secret, FileOptions.DEFAULT)) {
              output.write(new byte[100]);
              output.finish();
            }
          }
        };
    Rounds.print(
        List.of(
            new Rounds.Case("blockciphers-jni auto auto aes-256 field encrypt 64", ours),
            new Rounds.Case("conscrypt auto auto aes-256 field encrypt 64", theirs),
            new Rounds.Case("blockciphers-jni auto auto aes-256 file encrypt 100", file)));
  }

  /** Prints the bytes allocated for each short message, with the JIT off. */
  private static void heap(Provider provider) throws Exception {
    var calls = messages(provider, "gcm", Cipher.ENCRYPT_MODE, new byte[64]);
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    calls.run(100);
    long before = threads.getCurrentThreadAllocatedBytes();
    calls.run(1000);
    System.out.println((threads.getCurrentThreadAllocatedBytes() - before) / 1000);
  }

  /** Prints the peak resident KiB after a million ciphers that each take one message. */
  private static void resident(Provider provider) throws Exception {
    for (int i = 0; i < 1_000_000; i++) {
      messages(provider, "gcm", Cipher.ENCRYPT_MODE, new byte[64]).run(1);
    }
    String status = Files.readString(Path.of("/proc/self/status"));
    System.out.println(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
  }

  /** Takes a task, and then providers. */
  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "speed" -> speed(Arrays.copyOfRange(arguments, 1, arguments.length));
      case "everyday" -> everyday();
      case "heap" -> heap(provider(arguments[1]));
      case "resident" -> resident(provider(arguments[1]));
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }
}
