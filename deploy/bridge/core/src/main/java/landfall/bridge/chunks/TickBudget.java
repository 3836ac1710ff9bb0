package landfall.bridge.chunks;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import landfall.bridge.loop.Loop;

/**
 * Bounds the time that the bridge takes from each tick. Folia gives its regions no identity, but a region ticks on
 * one thread, so the account is kept by thread. Any thread.
 */
public final class TickBudget {
    static final long TICK_MS = 50;

    private static final long WHOLE_SERVER = 0;

    private final Loop loop;
    private final boolean regionised;
    private final Map<Long, Spent> accounts = new ConcurrentHashMap<>();
    private volatile long allowedNanos;

    private record Spent(long tick, long nanos) {
    }

    public TickBudget(Loop loop, boolean regionised, Duration allowed) {
        this.loop = loop;
        this.regionised = regionised;
        this.allowedNanos = allowed.toNanos();
    }

    public void allow(Duration allowed) {
        allowedNanos = allowed.toNanos();
    }

    /** Says whether the calling tick thread may start another piece of work. */
    boolean hasTime() {
        Spent spent = accounts.get(account());
        return spent == null || spent.tick() != tick() || spent.nanos() < allowedNanos;
    }

    void spend(long nanos) {
        accounts.merge(account(), new Spent(tick(), nanos),
                (old, fresh) -> old.tick() == fresh.tick() ? new Spent(old.tick(), old.nanos() + nanos) : fresh);
    }

    /** Drops the accounts of ticks that are over, as threads come and go. */
    public void forgetOld() {
        accounts.values().removeIf(spent -> spent.tick() != tick());
    }

    private long tick() {
        return loop.now() / TICK_MS;
    }

    private long account() {
        return regionised ? Thread.currentThread().threadId() : WHOLE_SERVER;
    }
}
