package landfall.bridge.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import landfall.bridge.platform.TickTimes;
import org.junit.jupiter.api.Test;

class TickMeterTest {
    private static final TickMeter.Bin BIN = new TickMeter.Bin("w", 1, -1);

    // A monotonic clock may be negative, and cross zero.
    private final AtomicLong nanos = new AtomicLong(-TimeUnit.SECONDS.toNanos(3));
    private final TickMeter meter = new TickMeter(nanos::get);

    @Test
    void averagesOverFiveSeconds() {
        for (int i = 0; i < 150; i++) {
            pass(i == 0 ? 0 : 50);
            tick(i < 50 ? 90 : i % 2 * 20, BIN);
        }
        assertEquals(List.of(new TickTimes.AtBin("w", 1, -1, 10)), meter.read().regions());
    }

    @Test
    void countsATickOnceHoweverManyPlayersShareItsBin() {
        tick(40, BIN, BIN, BIN);
        tick(20, BIN);
        assertEquals(30, meter.read().mspt());
    }

    @Test
    void aRegionWithNoPlayerCanStillBeTheWorst() {
        tick(5, BIN);
        tick(48);
        assertEquals(new TickTimes(48, 0, List.of(new TickTimes.AtBin("w", 1, -1, 5))), meter.read());
    }

    @Test
    void aBinThatPlayersHaveLeftIsForgottenAndIsNoStall() {
        tick(40, BIN);
        pass(5000);
        meter.globalTicked();
        assertEquals(new TickTimes(0, 0, List.of()), meter.read());
    }

    @Test
    void seesAStallInARegionOrOnTheGlobalThread() throws InterruptedException {
        pass(700);
        assertEquals(700, meter.read().ageMs());

        Thread.ofPlatform().start(meter::started).join();
        pass(3000);
        meter.globalTicked();
        tick(5, BIN);
        assertEquals(3000, meter.read().ageMs());
    }

    @Test
    void regionsThatTickAtOnceKeepTheirOwnTimes() throws InterruptedException {
        List<Thread> regions = new ArrayList<>();
        for (int i = 1; i <= 8; i++) {
            TickMeter.Bin bin = new TickMeter.Bin("w", i, 0);
            regions.add(Thread.ofPlatform().start(() -> {
                for (int n = 0; n < 5000; n++) {
                    tick(bin.x(), bin, BIN);
                    meter.read();
                }
            }));
        }
        for (Thread region : regions) {
            region.join();
        }
        List<TickTimes.AtBin> times = meter.read().regions();
        assertEquals(9, times.size());
        // The shared bin's mean is exact only if no tick was lost.
        times.forEach(at -> assertEquals(at.binZ() == 0 ? at.binX() : 4.5, at.mspt()));
    }

    private void tick(double millis, TickMeter.Bin... bins) {
        meter.started();
        List.of(bins).forEach(meter::covers);
        meter.ended(millis);
    }

    private void pass(long millis) {
        nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
