package blockciphers.app;

import android.content.Context;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The state and the work of the Measure screen. */
final class MeasureModel {
  /** What can be run, each with its command. */
  static final String[][] RUNS = {
    {"What to use on this phone", "recommend"},
    {"All five papers", "reproduce"},
    {"AES with a 512-bit block", "reproduce aes512"},
    {"BMC-AES", "reproduce bmc"},
    {"AES, from bytes to tables", "reproduce implementations"},
    {"SEED", "reproduce seed"},
    {"Rapid AES", "reproduce rapid"},
  };

  int run;
  boolean usesLittleCores;

  /** The last report as HTML, or null. */
  String report;

  private final Context context;
  private final Worker worker;

  MeasureModel(Context context, Worker worker) {
    this.context = context;
    this.worker = worker;
  }

  static File record(Context context) {
    return new File(context.getCacheDir(), "record.json");
  }

  void measure() {
    List<String> line = new ArrayList<>(Arrays.asList(RUNS[run][1].split(" ")));
    Collections.addAll(line, "--pin", usesLittleCores ? "little" : "big");
    report = null;
    worker.startTimed(
        "Measuring. Keep the app open. Unplugged, the papers measure energy too.",
        () -> {
          File page = new File(context.getCacheDir(), "report.html");
          page.delete();
          Collections.addAll(line, "--output", page.getPath());
          Collections.addAll(line, "--record", record(context).getPath());
          try (Battery battery = new Battery(context)) {
            if (line.get(0).equals("reproduce")) {
              Collections.addAll(line, "--sysfs", battery.sysfs.getPath());
            }
            String messages = new Costbench(line, worker::report).messages;
            // A cancelled run still reports what it had measured.
            String html = page.exists() ? Streams.text(page) : null;
            return () -> {
              report = html;
              worker.status = messages;
            };
          }
        });
  }
}
