package blockciphers.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.os.BatteryManager;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Timer;
import java.util.TimerTask;

/**
 * Keeps Android's battery readings in a folder that is laid out like sysfs, which an app may not
 * read. costbench then judges them as it does any others: it refuses a charger, and a current that
 * no phone could draw.
 */
final class Battery implements Closeable {
  private static final long INTERVAL_MILLISECONDS = 250;

  final File sysfs;
  private final File folder;
  private final Context context;
  private final Timer timer = new Timer("battery");

  Battery(Context context) {
    this.context = context;
    sysfs = new File(context.getCacheDir(), "sys");
    folder = new File(sysfs, "class/power_supply/battery");
    folder.mkdirs();
    // An earlier run's readings must not pass for new ones.
    if (!update()) {
      new File(folder, "type").delete();
      return;
    }
    TimerTask refresh =
        new TimerTask() {
          @Override
          public void run() {
            if (!update()) {
              new File(folder, "current_now").delete();
            }
          }
        };
    timer.schedule(refresh, INTERVAL_MILLISECONDS, INTERVAL_MILLISECONDS);
  }

  @Override
  public void close() {
    timer.cancel();
  }

  /** Returns false if the phone has no gauge, which it shows by one of two currents. */
  private boolean update() {
    Intent state = context.registerReceiver(null, new IntentFilter(Intent.ACTION_BATTERY_CHANGED));
    BatteryManager gauge = (BatteryManager) context.getSystemService(Context.BATTERY_SERVICE);
    int current = gauge.getIntProperty(BatteryManager.BATTERY_PROPERTY_CURRENT_NOW);
    if (state == null || current == 0 || current == Integer.MIN_VALUE) {
      return false;
    }
    boolean isPlugged = state.getIntExtra(BatteryManager.EXTRA_PLUGGED, 1) != 0;
    try {
      write("status", isPlugged ? "Charging" : "Discharging");
      write("current_now", current);
      write("voltage_now", state.getIntExtra(BatteryManager.EXTRA_VOLTAGE, 0));
      write("type", "Battery");
      return true;
    } catch (IOException full) {
      return false;
    }
  }

  /** Renaming makes each value appear at once. */
  private void write(String name, Object value) throws IOException {
    File draft = File.createTempFile("draft", "", folder);
    try (OutputStream output = new FileOutputStream(draft)) {
      output.write(value.toString().getBytes(UTF_8));
    }
    if (!draft.renameTo(new File(folder, name))) {
      throw new IOException("cannot write " + name);
    }
  }
}
