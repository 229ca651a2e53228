package blockciphers;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Wipes and frees a session once its owner is collected. Android has no Cleaner before 13. */
final class Reaper extends PhantomReference<byte[]> {
  private static final ReferenceQueue<byte[]> COLLECTED = new ReferenceQueue<>();
  private static final Set<Reaper> WAITING =
      Collections.newSetFromMap(new ConcurrentHashMap<Reaper, Boolean>());

  static {
    Thread thread =
        new Thread("blockciphers-reaper") {
          @Override
          public void run() {
            while (true) {
              try {
                reap(COLLECTED.remove());
              } catch (InterruptedException ignored) {
                // Keys must still be wiped.
              }
            }
          }
        };
    thread.setContextClassLoader(null);
    thread.setDaemon(true);
    thread.start();
  }

  private final long session = Native.allocate();

  private Reaper(byte[] owner) {
    super(owner, COLLECTED);
  }

  /** Returns the address of a new session, which lasts as long as its owner. */
  static long allocate(byte[] owner) {
    // Threads that make sessions faster than one thread frees them must help.
    reap(COLLECTED.poll());
    Reaper reaper = new Reaper(owner);
    if (reaper.session == 0) {
      throw new OutOfMemoryError();
    }
    WAITING.add(reaper);
    return reaper.session;
  }

  private static void reap(Reference<?> collected) {
    if (collected != null && WAITING.remove(collected)) {
      Native.release(((Reaper) collected).session);
    }
  }
}
