import blockciphers.BlockCipher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.engines.SEEDEngine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** The SEED paper's Java rows. Prints a line for each case: its names, then its samples in ns. */
public final class Bench {
  private static final int WARM_UP_PASSES = 60;
  private static final int SAMPLES = 101;
  private static final byte[] KEY = new byte[16];
  private static final byte[] IV = "an IV for timing".getBytes();
  private static final List<Case> CASES = new ArrayList<>();
  private static byte[] sink;

  private interface Calls {
    void run(int count) throws Exception;
  }

  private interface Call {
    byte[] run() throws Exception;
  }

  private record Case(String names, Calls calls) {}

  private static native void combine(byte[] from, byte[] to, int length, boolean xor);

  private static native void fromRust(boolean encrypt, int calls);

  private static void add(String names, byte[] expected, Call call) throws Exception {
    if (!Arrays.equals(call.run(), expected)) {
      throw new AssertionError(names + " gave a wrong result");
    }
    Calls calls =
        count -> {
          for (int i = 0; i < count; i++) {
            sink = call.run();
          }
        };
    CASES.add(new Case(names, calls));
  }

  private static void addCiphers(boolean encrypt, int length) throws Exception {
    byte[] input = new byte[length];
    byte[] output = new byte[length];
    var theirs = CBCBlockCipher.newInstance(new SEEDEngine());
    theirs.init(encrypt, new ParametersWithIV(new KeyParameter(KEY), IV));
    Call bouncyCastle =
        () -> {
          theirs.reset();
          theirs.processBlocks(input, 0, length / 16, output, 0);
          return output;
        };
    byte[] expected = bouncyCastle.run().clone();
    String task = " cbc " + (encrypt ? "encrypt " : "decrypt ") + length;
    add("bouncycastle auto java" + task, expected, bouncyCastle);
    for (String backend : new String[] {"auto", "table"}) {
      var ours = new BlockCipher("seed", "cbc", "none", KEY, backend);
      String backends = backend + " " + ours.getBackend();
      Call call = () -> encrypt ? ours.encrypt(IV, input) : ours.decrypt(IV, input);
      add("blockciphers-jni " + backends + task, expected, call);
      if (length == 16 && backend.equals("auto")) {
        CASES.add(new Case("blockciphers " + backends + task, count -> fromRust(encrypt, count)));
      }
    }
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
    add(name + " auto " + name + (xor ? " xor" : " copy") + " encrypt 4096", from, call);
  }

  public static void main(String[] arguments) throws Exception {
    for (boolean flag : new boolean[] {true, false}) {
      for (int length = 16; length <= 4096; length *= 4) {
        addCiphers(flag, length);
      }
      addCombining(flag, true);
      addCombining(flag, false);
    }
    int[] counts = new int[CASES.size()];
    Arrays.fill(counts, 1);
    String[] lines = CASES.stream().map(Case::names).toArray(String[]::new);
    for (int pass = -WARM_UP_PASSES; pass < SAMPLES; pass++) {
      for (int i = 0; i < counts.length; i++) {
        long start = System.nanoTime();
        CASES.get(i).calls().run(counts[i]);
        double each = (double) Math.max(1, System.nanoTime() - start) / counts[i];
        if (pass < 0) {
          counts[i] = (int) Math.max(1, 1e6 / each);
        } else {
          lines[i] += " " + each;
        }
      }
    }
    System.out.println(String.join("\n", lines));
  }
}
