package landfall.bridge.players;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import landfall.bridge.loop.Host;
import landfall.bridge.platform.Player;
import landfall.bridge.platform.Position;
import landfall.bridge.protocol.Reasons;

/** A player's stay on this server, from a join to a quit. Any thread. */
public final class Guest {
    private static final double MAX_STRAY = 1;
    /** A jump on the spot rises 1.25 blocks, and is not leaving. */
    private static final double MAX_RISE = 1.5;
    private static final long GLANCE_LIFE_MS = 5_000;

    private final Player player;
    private final UUID id;
    private final String name;
    private final AtomicReference<Watch> watch = new AtomicReference<>();
    private final AtomicReference<Position> back = new AtomicReference<>();
    private final AtomicLong glancedAt = new AtomicLong(-GLANCE_LIFE_MS);
    private volatile Glance glance = new Glance(Perks.NONE, "");
    private volatile long invulnerableUntil;

    /** What spoils a warm-up. Spoiled hears the reason once, on any thread. */
    public record Watch(Position start, boolean onMove, boolean onDamage, Consumer<String> spoiled) {
    }

    /** A player's perks and world as they lately were. */
    public record Glance(Perks perks, String world) {
    }

    public Guest(Player player) {
        this.player = player;
        this.id = player.id();
        this.name = player.name();
    }

    public Player player() {
        return player;
    }

    public UUID id() {
        return id;
    }

    public String name() {
        return name;
    }

    /** Starts watching, or with null stops. */
    public void watch(Watch next) {
        watch.set(next);
    }

    public void moved(String world, double x, double y, double z) {
        Watch current = watch.get();
        if (current != null && current.onMove()) {
            Position start = current.start();
            if (!world.equals(start.world()) || Math.hypot(x - start.x(), z - start.z()) > MAX_STRAY
                    || Math.abs(y - start.y()) > MAX_RISE) {
                spoil(current, Reasons.MOVED);
            }
        }
    }

    public void damaged() {
        Watch current = watch.get();
        if (current != null && current.onDamage()) {
            spoil(current, Reasons.DAMAGED);
        }
    }

    private void spoil(Watch current, String reason) {
        if (watch.compareAndSet(current, null)) {
            current.spoiled().accept(reason);
        }
    }

    public void protectUntil(long uptime) {
        invulnerableUntil = uptime;
    }

    public boolean isInvulnerable(long now) {
        return now < invulnerableUntil;
    }

    /** Returns the place for /rtp back, which holds null if there is none. */
    public AtomicReference<Position> back() {
        return back;
    }

    /** Returns the last glance without waiting, and takes another in the background if it is old. */
    public Glance glance(Host host) {
        long last = glancedAt.get();
        long now = host.loop().now();
        if (now - last >= GLANCE_LIFE_MS && glancedAt.compareAndSet(last, now)) {
            host.onPlayer(player, "reading permissions",
                    () -> glance = new Glance(Perks.of(player), player.position().world()), () -> { });
        }
        return glance;
    }
}
