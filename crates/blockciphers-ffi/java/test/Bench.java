import blockciphers.BlockCipher;
import blockciphers.BlockCiphersProvider;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** The SEED paper's Java rows, and GCM beside the JDK's. */
public final class Bench {
  private static final byte[] KEY = new byte[16];
  private static final byte[] IV = "an IV for timing".getBytes();
  private static final Provider BOUNCY_CASTLE = new BouncyCastleProvider();
  private static final List<Rounds.Case> CASES = new ArrayList<>();
  private static byte[] sink;

  private interface Call {
    byte[] run() throws Exception;
  }

  private static native void combine(byte[] from, byte[] to, int length, boolean xor);

  private static native void fromRust(boolean encrypt, int calls);

  private static void add(String names, byte[] expected, Call call) throws Exception {
    if (!Arrays.equals(call.run(), expected)) {
      throw new AssertionError(names + " gave a wrong result");
    }
    Rounds.Calls calls =
        count -> {
          for (int i = 0; i < count; i++) {
            sink = call.run();
          }
        };
    CASES.add(new Rounds.Case(names, calls));
  }

  private static Call seed(Provider provider, boolean encrypt, byte[] input) throws Exception {
    Cipher cipher = Cipher.getInstance("SEED/CBC/NoPadding", provider);
    int purpose = encrypt ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE;
    cipher.init(purpose, new SecretKeySpec(KEY, "SEED"), new IvParameterSpec(IV));
    byte[] output = new byte[input.length];
    return () -> {
      cipher.doFinal(input, 0, input.length, output);
      return output;
    };
  }

  private static void addSeed(boolean encrypt, int length) throws Exception {
    byte[] input = new byte[length];
    Call bouncyCastle = seed(BOUNCY_CASTLE, encrypt, input);
    byte[] expected = bouncyCastle.run().clone();
    String task = " seed cbc " + (encrypt ? "encrypt " : "decrypt ") + length;
    add("bouncycastle auto java" + task, expected, bouncyCastle);
    for (String backend : new String[] {"auto", "table"}) {
      var ours = new BlockCipher("seed", "cbc", "none", KEY, backend);
      String rest = backend + " " + ours.getBackend() + task;
      Provider provider = new BlockCiphersProvider(backend);
      add("blockciphers-jni " + rest, expected, seed(provider, encrypt, input));
      if (length == 16 && backend.equals("auto")) {
        Call call = () -> encrypt ? ours.encrypt(IV, input) : ours.decrypt(IV, input);
        add("blockciphers-class " + rest, expected, call);
        CASES.add(new Rounds.Case("blockciphers " + rest, count -> fromRust(encrypt, count)));
      }
    }
  }

  /** Each message has an init, and a nonce that differs from the last. */
  private static Call gcm(Provider provider, boolean encrypt, byte[] input) throws Exception {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding", provider);
    var key = new SecretKeySpec(KEY, "AES");
    byte[] nonce = new byte[12];
    byte[] output = new byte[input.length + (encrypt ? 16 : -16)];
    return () -> {
      int purpose = encrypt ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE;
      cipher.init(purpose, key, new GCMParameterSpec(128, nonce));
      nonce[0] ^= encrypt ? 1 : 0;
      cipher.doFinal(input, 0, input.length, output);
      return output;
    };
  }

  private static void addGcm(boolean encrypt, int length) throws Exception {
    Provider jdk = Security.getProvider("SunJCE");
    byte[] plain = new byte[length];
    byte[] sealed = gcm(jdk, true, plain).run();
    byte[] input = encrypt ? plain : sealed;
    byte[] expected = encrypt ? sealed : plain;
    String task = " aes-128 gcm " + (encrypt ? "encrypt " : "decrypt ") + length;
    String backend = new BlockCipher("aes-128", "gcm", "none", KEY).getBackend();
    add("sunjce auto java" + task, expected, gcm(jdk, encrypt, input));
    Call ours = gcm(new BlockCiphersProvider(), encrypt, input);
    add("blockciphers-jni auto " + backend + task, expected, ours);
  }

  private static void addCombining(boolean xor, boolean inJava) throws Exception {
    byte[] from = new byte[4096];
    byte[] to = new byte[from.length];
    Arrays.fill(from, (byte) 7);
    Call call =
        () -> {
          if (!inJava) {
            combine(from, to, from.length, xor);
          } else if (!xor) {
            System.arraycopy(from, 0, to, 0, from.length);
          } else {
            for (int i = 0; i < from.length; i++) {
              to[i] ^= from[i];
            }
          }
          return to;
        };
    String name = inJava ? "java" : "jni";
    add(name + " auto " + name + (xor ? " seed xor" : " seed copy") + " encrypt 4096", from, call);
  }

  public static void main(String[] arguments) throws Exception {
    for (boolean flag : new boolean[] {true, false}) {
      for (int length = 16; length <= 16384; length *= 4) {
        addSeed(flag, length);
      }
      for (int length : new int[] {16, 4096, 16384}) {
        addGcm(flag, length);
      }
      addCombining(flag, true);
      addCombining(flag, false);
    }
    Rounds.print(CASES);
  }
}
