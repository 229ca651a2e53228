import java.util.Arrays;
import java.util.List;

/** Times cases in turn, so that a slow spell of the machine touches them all. */
final class Rounds {
  private static final int WARM_UP_PASSES = 200;
  private static final int SAMPLES = 101;

  interface Calls {
    void run(int count) throws Exception;
  }

  record Case(String names, Calls calls) {}

  /** Prints a line for each case: its names, then its samples in ns. */
  static void print(List<Case> cases) throws Exception {
    int[] counts = new int[cases.size()];
    Arrays.fill(counts, 1);
    String[] lines = cases.stream().map(Case::names).toArray(String[]::new);
    for (int pass = -WARM_UP_PASSES; pass < SAMPLES; pass++) {
      for (int i = 0; i < counts.length; i++) {
        long start = System.nanoTime();
        cases.get(i).calls().run(counts[i]);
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
