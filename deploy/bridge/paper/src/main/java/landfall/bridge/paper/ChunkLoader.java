package landfall.bridge.paper;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import landfall.bridge.api.Landfall;
import landfall.bridge.platform.ChunkCallback;
import org.bukkit.Chunk;
import org.bukkit.World;
import org.bukkit.plugin.Plugin;

/** Loads chunks without blocking, and keeps a reserved one in memory for the move that is likely to follow. */
final class ChunkLoader {
    /** The longest that one load keeps a chunk warm. After that a move pays for another read. */
    static final int WARM_TICKS = 20;

    private final Plugin plugin;
    private final Callbacks callbacks;
    private final Set<Target> warm = ConcurrentHashMap.newKeySet();
    private volatile Landfall reservations;

    /** A chunk's address. A Chunk itself is never kept, as using one after it has unloaded blocks. */
    record Target(World world, String key, int x, int z) {
    }

    ChunkLoader(Plugin plugin, Callbacks callbacks) {
        this.plugin = plugin;
        this.callbacks = callbacks;
    }

    /** Says whom to ask whether a chunk is reserved. The bridge does not exist until after its platform does. */
    void keepWarmWhileReserved(Landfall api) {
        reservations = api;
    }

    /**
     * Calls back on the chunk's thread. The server's own callback form cannot promise that: in 1.20.6 it only chains
     * onto this same future, and there it has no urgency and hides failures.
     */
    void load(Target at, boolean generate, boolean urgent, ChunkCallback callback) {
        at.world().getChunkAtAsync(at.x(), at.z(), generate, urgent).whenComplete((chunk, fault) ->
                callbacks.run("handing over a chunk", () -> {
                    if (fault != null) {
                        callback.failed(fault);
                    } else if (chunk == null) {
                        callback.unfinished();
                    } else if (plugin.getServer().isOwnedByCurrentRegion(at.world(), at.x(), at.z())) {
                        deliver(at, chunk, callback);
                    } else {
                        // The load ended before this was chained to it, so this is still the caller's thread.
                        callbacks.at(at.world(), at.x(), at.z(), () -> loadAgain(at, generate, urgent, callback));
                    }
                }));
    }

    private void loadAgain(Target at, boolean generate, boolean urgent, ChunkCallback callback) {
        try {
            load(at, generate, urgent, callback);
        } catch (RuntimeException e) {
            callback.failed(e);
        }
    }

    private void deliver(Target at, Chunk chunk, ChunkCallback callback) {
        // A load cannot be cancelled, so one can end after the plugin has.
        if (!plugin.isEnabled()) {
            callback.failed(new IllegalStateException("the plugin is disabled"));
            return;
        }
        callback.loaded(new PaperChunk(plugin, at.world(), chunk));
        if (warm.add(at)) {
            touchNextTick(at, WARM_TICKS);
        }
    }

    /**
     * A finished load holds its chunk for one more tick, so asking again on each tick keeps it in memory. Unlike a
     * ticket, this ticks nothing, cannot generate the chunks around, and cannot leak.
     */
    private void touchNextTick(Target at, int ticksLeft) {
        callbacks.at(at.world(), at.x(), at.z(), () -> {
            warm.remove(at);
            if (ticksLeft > 0 && isReserved(at) && warm.add(at)) {
                touchNextTick(at, ticksLeft - 1);
                at.world().getChunkAtAsync(at.x(), at.z(), false, false);
            }
        });
    }

    private boolean isReserved(Target at) {
        Landfall api = reservations;
        return api != null && api.isReserved(at.key(), at.x(), at.z());
    }
}
