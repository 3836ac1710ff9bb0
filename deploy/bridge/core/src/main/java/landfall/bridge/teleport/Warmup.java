package landfall.bridge.teleport;

import java.util.function.Consumer;
import landfall.bridge.loop.Loop;
import landfall.bridge.players.Guest;
import landfall.bridge.protocol.Region;
import landfall.bridge.text.Text;

/** The wait before a move, with its countdown. */
final class Warmup {
    /** For a request that has no wait. */
    static final Warmup NONE = new Warmup(null, null, 0);

    private final Parts parts;
    private final Guest guest;
    private final long lengthMs;
    private long endsAt;
    private Loop.Timer timer;

    private Warmup(Parts parts, Guest guest, long lengthMs) {
        this.parts = parts;
        this.guest = guest;
        this.lengthMs = lengthMs;
    }

    /** One of the two callbacks runs later, on the bridge thread. Spoiled gets the reason. */
    static Warmup start(
            Parts parts, Guest guest, Region region, Caller.Self self, Runnable over, Consumer<String> spoiled) {
        long length = self.perks().warmup(region);
        if (length == 0) {
            return NONE;
        }
        Warmup warmup = new Warmup(parts, guest, length);
        warmup.endsAt = parts.host().loop().now() + length;
        boolean onMove = region.cancelOnMove() && !self.perks().noCancel();
        boolean onDamage = region.cancelOnDamage() && !self.perks().noCancel();
        guest.watch(new Guest.Watch(self.start(), onMove, onDamage, reason -> parts.host().loop().post(() -> {
            if (warmup.isRunning()) {
                spoiled.accept(reason);
            }
        })));
        parts.languages().tell(guest.player(),
                Text.of(onMove ? "msgWarmupStill" : "msgWarmup").with("time", Text.time(length)));
        warmup.count(over);
        return warmup;
    }

    private void count(Runnable over) {
        long left = remaining();
        if (left == 0) {
            stop();
            over.run();
            return;
        }
        parts.languages().flash(guest.player(), Text.of("msgCountdown").with("seconds", Math.ceilDiv(left, 1000)));
        timer = parts.host().loop().after((left - 1) % 1000 + 1, () -> count(over));
    }

    boolean isRunning() {
        return timer != null;
    }

    long remaining() {
        return lengthMs == 0 ? 0 : Math.max(0, endsAt - parts.host().loop().now());
    }

    long length() {
        return lengthMs;
    }

    void stop() {
        if (timer != null) {
            timer.cancel();
            timer = null;
            guest.watch(null);
        }
    }
}
