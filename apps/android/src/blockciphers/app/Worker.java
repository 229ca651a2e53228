package blockciphers.app;

import android.os.Handler;
import android.os.Looper;

/** Runs one job at a time off the main thread. Its fields belong to the main thread. */
final class Worker {
  interface Job {
    /** Works in the background, and returns what to do on the main thread afterwards. */
    Runnable run() throws Exception;
  }

  /** A failure that left something behind, which the user must hear of even after cancelling. */
  static final class Leftover extends Exception {
    private static final long serialVersionUID = 1;

    Leftover(Exception cause, String whatIsLeft) {
      super(whatIsLeft, cause);
    }
  }

  boolean isBusy;
  int percent;
  String status = "";

  /** Redraws the screen, if there is one. */
  Runnable onChange;

  private final Handler main = new Handler(Looper.getMainLooper());
  private volatile boolean isCancelled;
  private boolean isTimed;
  private boolean wasLeft;

  /** Only the job's thread uses this. */
  private int reportedPercent;

  void start(String doing, Job job) {
    if (isBusy) {
      return;
    }
    isBusy = true;
    isCancelled = false;
    isTimed = false;
    wasLeft = false;
    percent = 0;
    reportedPercent = 0;
    say(doing);
    // Each job gets a new thread, because measuring ties its thread to a core.
    new Thread(null, () -> finish(attempt(job)), "job", 8 << 20).start();
  }

  /** For a job whose time is recorded. */
  void startTimed(String doing, Job job) {
    if (!isBusy) {
      start(doing, job);
      isTimed = true;
    }
  }

  /** Android slows and then freezes an app that is out of sight, which would falsify a time. */
  void leave() {
    if (isBusy && isTimed) {
      wasLeft = true;
      cancel();
    }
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
    } catch (Leftover left) {
      return () -> status = describe(left.getCause()) + " " + left.getMessage() + ".";
    } catch (Exception | LinkageError | OutOfMemoryError failure) {
      return () -> status = describe(failure);
    }
  }

  private String describe(Throwable failure) {
    String cause = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return isCancelled ? "Cancelled." : "Failed: " + cause + ".";
  }

  private void finish(Runnable ending) {
    main.post(
        () -> {
          isBusy = false;
          status = "";
          ending.run();
          say(wasLeft ? "Stopped, because you left the app." : status);
        });
  }
}
