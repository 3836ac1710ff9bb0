package landfall.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A real bridge, with its own threads and connection, on a fake server that ticks by itself. */
final class LiveServer implements AutoCloseable {
    final Logs logs = new Logs();
    final FakeServer server;
    final Bridge bridge;

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();

    LiveServer(Path folder) {
        server = new FakeServer(folder.resolve("region"));
        server.worlds = List.of(FakeServer.overworld(folder.resolve("region"), 10_000_000));
        bridge = Bridge.start(server, folder, logs.logger);
        ticker.scheduleWithFixedDelay(server::tick, 0, 10, TimeUnit.MILLISECONDS);
    }

    FakePlayer join(String name) {
        FakePlayer player = new FakePlayer(server, name);
        bridge.playerJoined(player, false);
        return player;
    }

    void quit(FakePlayer player) {
        player.online = false;
        bridge.playerQuit(player.id());
    }

    void rtp(FakePlayer player, String... args) {
        server.as(player.id(), () -> bridge.command(player, args));
    }

    void await(String what, BooleanSupplier done) {
        await(() -> what + "; the log has " + logs.lines, done);
    }

    /** The limit is far beyond what anything takes, as the machine may be busy. */
    static void await(Supplier<String> what, BooleanSupplier done) {
        long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!done.getAsBoolean()) {
            assertTrue(System.nanoTime() < limit, () -> "gave up waiting for " + what.get());
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Override
    public void close() {
        server.as("global", bridge::close);
        ticker.shutdownNow();
        assertEquals(List.of(), server.violations);
        assertEquals(List.of(), logs.faults);
    }
}
