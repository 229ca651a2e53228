import blockciphers.BlockCiphersProvider;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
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
      case "heap" -> heap(provider(arguments[1]));
      case "resident" -> resident(provider(arguments[1]));
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }
}
