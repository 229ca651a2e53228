package blockciphers.app;

import android.os.Handler;
import android.os.Looper;

/** Runs one job at a time off the main thread. Its fields belong to the main thread. */
final class Worker {
  interface Job {
    /** Works in the background, and returns what to do on the main thread afterwards. */
    Runnable run() throws Exception;
  }

  boolean isBusy;
  int percent;
  String status = "";

  /** Redraws the screen, if there is one. */
  Runnable onChange;

  private final Handler main = new Handler(Looper.getMainLooper());
  private volatile boolean isCancelled;

  /** Only the job's thread uses this. */
  private int reportedPercent;

  void start(String doing, Job job) {
    if (isBusy) {
      return;
    }
    isBusy = true;
    isCancelled = false;
    percent = 0;
    reportedPercent = 0;
    say(doing);
    // Each job gets a new thread, because measuring ties its thread to a core.
    new Thread(null, () -> finish(attempt(job)), "job", 8 << 20).start();
  }

  void cancel() {
    isCancelled = true;
  }

  void say(String text) {
    status = text;
    if (onChange != null) {
      onChange.run();
    }
  }

  /** For the job: shows its progress, and returns whether to go on. */
  boolean report(double fraction) {
    int now = (int) (100 * Math.min(1, fraction));
    if (now != reportedPercent) {
      reportedPercent = now;
      main.post(
          () -> {
            percent = now;
            say(status);
          });
    }
    return !isCancelled;
  }

  private Runnable attempt(Job job) {
    try {
      return job.run();
    } catch (Exception | LinkageError | OutOfMemoryError failure) {
      String cause = failure.getMessage() == null ? failure.toString() : failure.getMessage();
      return () -> status = isCancelled ? "Cancelled." : "Failed: " + cause + ".";
    }
  }

  private void finish(Runnable ending) {
    main.post(
        () -> {
          isBusy = false;
          status = "";
          ending.run();
          say(status);
        });
  }
}
