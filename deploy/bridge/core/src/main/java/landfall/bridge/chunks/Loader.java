package landfall.bridge.chunks;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import landfall.bridge.loop.Host;
import landfall.bridge.loop.Loop;
import landfall.bridge.platform.ChunkCallback;
import landfall.bridge.platform.LiveChunk;
import landfall.bridge.protocol.Chunk;
import landfall.bridge.protocol.Cost;
import landfall.bridge.protocol.Protocol;
import landfall.bridge.protocol.Status;

/** Loads a chunk and does one piece of work on its thread. Every load ends exactly once, whatever the server does. */
public final class Loader {
    /** The most loads that may be in flight. */
    public static final int MAX_LOADS = 512;

    private static final long LOAD_LIMIT_MS = 30_000;

    private final Host host;
    private final TickBudget budget;
    private final Residents residents;
    private int inFlight;

    /**
     * How a load ended.
     *
     * @param value what the work returned, if the status is OK
     * @param cost null if the chunk was already in memory
     */
    public record Loaded<T>(Status status, String detail, T value, Cost cost) {
        static <T> Loaded<T> without(Status status, String detail) {
            return new Loaded<>(status, detail, null, null);
        }
    }

    public Loader(Host host, TickBudget budget, Residents residents) {
        this.host = host;
        this.budget = budget;
        this.residents = residents;
    }

    /** Runs work on the chunk's thread, then done on the bridge thread. A refusal runs done at once. */
    public <T> void load(
            Site site, boolean generate, boolean urgent, Function<LiveChunk, T> work, Consumer<Loaded<T>> done) {
        if (inFlight >= MAX_LOADS) {
            done.accept(Loaded.without(Status.LIMIT, "too many loads are in flight"));
            return;
        }
        inFlight++;
        new Load<>(site, generate, urgent, work, done).ask();
    }

    public int inFlight() {
        return inFlight;
    }

    private final class Load<T> implements ChunkCallback {
        private final Site site;
        private final boolean generate;
        private final boolean urgent;
        private final Function<LiveChunk, T> work;
        private final Consumer<Loaded<T>> done;
        private final boolean resident;
        private final long askedAt = host.loop().nanos();
        private final Loop.Timer limit;
        private final AtomicBoolean awaited = new AtomicBoolean();
        private boolean ended;

        Load(Site site, boolean generate, boolean urgent, Function<LiveChunk, T> work, Consumer<Loaded<T>> done) {
            this.site = site;
            this.generate = generate;
            this.urgent = urgent;
            this.work = work;
            this.done = done;
            this.resident = residents.has(site);
            this.limit = host.loop().after(generate ? Protocol.GENERATION_WRITE_OFF : LOAD_LIMIT_MS, this::giveUp);
        }

        void ask() {
            if (ended) {
                return;
            }
            awaited.set(true);
            Chunk at = site.chunk();
            if (!host.guard().run("asking for a chunk",
                    () -> host.platform().loadChunk(site.world(), at.x(), at.z(), generate, urgent, this))) {
                post(Loaded.without(Status.FAILED, "the server refused the load"));
            }
        }

        @Override
        public void loaded(LiveChunk chunk) {
            if (!awaited.compareAndSet(true, false)) {
                return;
            }
            if (!budget.hasTime()) {
                // The chunk is valid only now, so the work cannot wait here: ask again for the next tick.
                long rest = TickBudget.TICK_MS - host.loop().now() % TickBudget.TICK_MS;
                host.loop().post(() -> host.loop().after(rest, this::ask));
                return;
            }
            long start = host.loop().nanos();
            T value = host.guard().get("reading a chunk", null, () -> work.apply(chunk));
            long took = host.loop().nanos() - start;
            budget.spend(took);
            Cost cost = resident ? null : new Cost((start - askedAt) / 1e6, took / 1e6);
            post(value == null
                    ? Loaded.without(Status.FAILED, "reading the chunk failed; see the server's log")
                    : new Loaded<>(Status.OK, "", value, cost));
        }

        @Override
        public void unfinished() {
            post(Loaded.without(Status.UNFINISHED, ""));
        }

        @Override
        public void failed(Throwable cause) {
            post(Loaded.without(Status.FAILED, String.valueOf(cause)));
        }

        private void giveUp() {
            if (generate) {
                host.guard().warn("write-off", "Wrote off a generation in " + site.world() + " that took over 60 s.");
            }
            end(Loaded.without(generate ? Status.WRITTEN_OFF : Status.FAILED, "the server never finished the load"));
        }

        private void post(Loaded<T> result) {
            host.loop().post(() -> end(result));
        }

        private void end(Loaded<T> result) {
            if (!ended) {
                ended = true;
                awaited.set(false);
                limit.cancel();
                inFlight--;
                done.accept(result);
            }
        }
    }
}
