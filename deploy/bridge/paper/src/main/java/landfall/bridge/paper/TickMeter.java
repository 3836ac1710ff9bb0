package landfall.bridge.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import landfall.bridge.platform.TickTimes;

/**
 * Measures tick times.
 *
 * <p>Folia's tick events do not say which region they are for. But a region's tick runs from start to end on one
 * thread, and its players' tasks run in between. So each player names their bin to the thread, and the end of the tick
 * credits its length to the bins that were named. Ticks that name none share one mean: on Paper that is every tick.
 */
final class TickMeter {
    private static final long BUCKET_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int BUCKETS = 20;

    private final LongSupplier clock;
    private final Map<Bin, Mean> byBin = new ConcurrentHashMap<>();
    private final Mean unplaced = new Mean();
    private final Queue<Tick> threads = new ConcurrentLinkedQueue<>();
    private final ThreadLocal<Tick> current = ThreadLocal.withInitial(() -> {
        Tick tick = new Tick();
        threads.add(tick);
        return tick;
    });
    private volatile long lastGlobalTick;

    /** 32×32 chunks of a world. */
    record Bin(String world, int x, int z) {
    }

    /** The clock is monotonic, in nanoseconds. */
    TickMeter(LongSupplier clock) {
        this.clock = clock;
        lastGlobalTick = clock.getAsLong();
    }

    /** A tick starts on this thread. */
    void started() {
        Tick tick = current.get();
        tick.bins.clear();
        tick.startedAt = clock.getAsLong();
        tick.running = true;
    }

    /** The tick on this thread covers a bin. */
    void covers(Bin bin) {
        List<Bin> bins = current.get().bins;
        if (!bins.contains(bin)) {
            bins.add(bin);
        }
    }

    /** The tick on this thread has ended. */
    void ended(double millis) {
        Tick tick = current.get();
        tick.running = false;
        long bucket = Math.floorDiv(clock.getAsLong(), BUCKET_NANOS);
        if (tick.bins.isEmpty()) {
            unplaced.add(bucket, millis);
        }
        for (Bin bin : tick.bins) {
            byBin.compute(bin, (key, mean) -> (mean == null ? new Mean() : mean).add(bucket, millis));
        }
        tick.bins.clear();
    }

    /** The global thread has ticked. An empty Folia may have no region, and so no other sign of life. */
    void globalTicked() {
        lastGlobalTick = clock.getAsLong();
    }

    /** Returns the figures, and forgets the bins that have not ticked for five seconds. Any thread. */
    TickTimes read() {
        long now = clock.getAsLong();
        long bucket = Math.floorDiv(now, BUCKET_NANOS);
        double worst = Math.max(0, unplaced.at(bucket));
        List<TickTimes.AtBin> regions = new ArrayList<>();
        for (Map.Entry<Bin, Mean> entry : byBin.entrySet()) {
            Bin bin = entry.getKey();
            double mspt = entry.getValue().at(bucket);
            if (mspt >= 0) {
                regions.add(new TickTimes.AtBin(bin.world(), bin.x(), bin.z(), mspt));
                worst = Math.max(worst, mspt);
            } else {
                byBin.computeIfPresent(bin, (key, mean) -> mean.at(bucket) < 0 ? null : mean);
            }
        }
        // A bin falls silent whenever its players leave, so a stall is told by a tick that has started and not ended.
        long waited = now - lastGlobalTick;
        for (Tick tick : threads) {
            if (tick.running) {
                waited = Math.max(waited, now - tick.startedAt);
            }
        }
        return new TickTimes(worst, TimeUnit.NANOSECONDS.toMillis(Math.max(0, waited)), regions);
    }

    /** One thread's tick. Only that thread writes it, or touches its bins. */
    private static final class Tick {
        final List<Bin> bins = new ArrayList<>();
        volatile long startedAt;
        volatile boolean running;
    }

    /** A mean over the last five seconds, in a ring of buckets. */
    private static final class Mean {
        private final long[] buckets = new long[BUCKETS];
        private final double[] sums = new double[BUCKETS];
        private final int[] counts = new int[BUCKETS];

        synchronized Mean add(long bucket, double millis) {
            int i = Math.floorMod(bucket, BUCKETS);
            if (buckets[i] != bucket) {
                buckets[i] = bucket;
                sums[i] = 0;
                counts[i] = 0;
            }
            sums[i] += millis;
            counts[i]++;
            return this;
        }

        /** Returns the mean, or -1 if there has been no tick. */
        synchronized double at(long bucket) {
            double sum = 0;
            int count = 0;
            for (int i = 0; i < BUCKETS; i++) {
                if (bucket - buckets[i] < BUCKETS) {
                    sum += sums[i];
                    count += counts[i];
                }
            }
            return count == 0 ? -1 : sum / count;
        }
    }
}
