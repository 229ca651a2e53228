package blockciphers.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import android.text.TextUtils;
import java.util.List;

/** One run of the costbench command, in this process and on this thread. */
final class Costbench {
  static {
    System.loadLibrary("costbench");
  }

  /** The native code calls this by name. */
  interface Observer {
    /** Takes the fraction that is done, and returns whether to go on. */
    boolean report(double fraction);
  }

  final boolean succeeded;

  /** Its warnings, and the cause of a failure. */
  final String messages;

  Costbench(List<String> arguments, Observer observer) {
    byte[] answer = run(TextUtils.join("\0", arguments).getBytes(UTF_8), observer);
    succeeded = answer[0] == 0;
    messages = new String(answer, 1, answer.length - 1, UTF_8).replace("costbench: ", "").trim();
  }

  private static native byte[] run(byte[] line, Observer observer);
}
