package landfall.bridge.loop;

import java.time.Duration;

/** Waits for threads to end. */
public final class Threads {
    private Threads() {
    }

    /** Waits for a started thread, and says whether it has ended. An interrupt ends the wait, and is kept. */
    public static boolean join(Thread thread, long limitMs) {
        try {
            return thread.join(Duration.ofMillis(limitMs));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return !thread.isAlive();
        }
    }
}
