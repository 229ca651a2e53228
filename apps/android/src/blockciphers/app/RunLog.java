package blockciphers.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import android.os.Build;
import blockciphers.FileCost;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** What each file cost, as a log that {@code costbench report} reads: a record on each line. */
final class RunLog {
  private static final int MOST_SHOWN = 50;

  private RunLog() {}

  static void append(File log, String op, FileCost cost) throws IOException, JSONException {
    JSONObject machine =
        new JSONObject()
            .put("model", Build.MANUFACTURER + " " + Build.MODEL)
            .put("system", "Android " + Build.VERSION.RELEASE)
            .put("cpu", Build.HARDWARE);
    JSONObject run =
        new JSONObject()
            .put("implementation", "blockciphers")
            .put("experiment", "file")
            .put("op", op)
            .put("cipher", cost.cipher)
            .put("mode", cost.mode)
            .put("backend", cost.backend)
            .put("bytes", cost.bytes)
            .put("median_ns", cost.nanos)
            .put("cpu_ns", cost.cpuNanos);
    SimpleDateFormat utc = new SimpleDateFormat("yyyy-MM-dd'T'HH:mm:ss'Z'", Locale.ROOT);
    utc.setTimeZone(TimeZone.getTimeZone("UTC"));
    JSONObject record =
        new JSONObject()
            .put("schema", 1)
            .put("date", utc.format(new Date()))
            .put("machine", machine)
            .put("measurements", new JSONArray().put(run));
    try (OutputStream output = new FileOutputStream(log, true)) {
      output.write((record + "\n").getBytes(UTF_8));
    }
  }

  /** Returns the latest runs as text, newest first. */
  static String describe(File log) throws IOException {
    String[] lines = log.exists() ? Streams.text(log).split("\n") : new String[0];
    StringBuilder text = new StringBuilder();
    for (int i = lines.length - 1; i >= Math.max(0, lines.length - MOST_SHOWN); i--) {
      try {
        JSONObject run = new JSONObject(lines[i]).getJSONArray("measurements").getJSONObject(0);
        text.append(
            String.format(
                Locale.getDefault(),
                "%s %,d bytes with %s%n%.3f s, CPU %.3f s, %,.1f MB/s%n%n",
                run.getString("op"),
                run.getLong("bytes"),
                run.getString("cipher"),
                run.getLong("median_ns") / 1e9,
                run.getLong("cpu_ns") / 1e9,
                1e3 * run.getLong("bytes") / run.getLong("median_ns")));
      } catch (JSONException cutShort) {
        text.append("(a damaged line)\n\n");
      }
    }
    return text.toString().trim();
  }
}
