package landfall.bridge.paper;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.bukkit.Server;
import org.bukkit.World;
import org.bukkit.entity.Entity;
import org.bukkit.event.Event;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.plugin.Plugin;

/**
 * The one door by which code is handed to the server. Nothing that passes it can throw into a tick, which on Folia
 * would stop the server.
 *
 * <p>The server disables a plugin before telling it, and from then on throws at each new task. Here such a task is
 * dropped quietly, like those that were already waiting.
 */
final class Callbacks implements Listener {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final String TASK = "running a task";

    private final Plugin plugin;
    private final Server server;
    private final Map<String, Long> lastLogged = new ConcurrentHashMap<>();

    Callbacks(Plugin plugin) {
        this.plugin = plugin;
        server = plugin.getServer();
    }

    /** Runs a task here and now. What it is doing is a fixed phrase, such as "reading the worlds". */
    void run(String doing, Runnable task) {
        try {
            task.run();
        } catch (Throwable fault) {
            report(doing, fault);
        }
    }

    /** Logs a fault, unless the same work has just failed: it may be failing on every tick. */
    void report(String doing, Throwable fault) {
        long now = System.nanoTime();
        Long last = lastLogged.get(doing);
        if (last == null || now - last >= QUIET_NANOS) {
            lastLogged.put(doing, now);
            plugin.getLogger().log(Level.WARNING, "Failed while " + doing + ". Repeats are muted for 30 s.", fault);
        }
    }

    /** Listens for events of a type that have not been cancelled. */
    <E extends Event> void on(Class<E> type, EventPriority priority, Consumer<E> handler) {
        String doing = "handling " + type.getSimpleName();
        server.getPluginManager().registerEvent(type, this, priority, (listener, event) -> {
            // Some types share a handler list with their parent.
            if (type.isInstance(event)) {
                run(doing, () -> handler.accept(type.cast(event)));
            }
        }, plugin, true);
    }

    /** Runs a task on the global thread, on a later tick. */
    void global(Runnable task) {
        if (plugin.isEnabled()) {
            server.getGlobalRegionScheduler().execute(plugin, () -> run(TASK, task));
        }
    }

    /** Runs a task on a chunk's thread, on a later tick. */
    void at(World world, int chunkX, int chunkZ, Runnable task) {
        if (plugin.isEnabled()) {
            server.getRegionScheduler().execute(plugin, world, chunkX, chunkZ, () -> run(TASK, task));
        }
    }

    /** Runs a task on an entity's thread, on a later tick, or else runs gone. */
    void with(Entity entity, Runnable task, Runnable gone) {
        Runnable retired = () -> run(TASK, gone);
        if (!plugin.isEnabled() || !entity.getScheduler().execute(plugin, () -> run(TASK, task), retired, 1)) {
            retired.run();
        }
    }

    /** Repeats a task on the global thread. */
    void every(int ticks, String doing, Runnable task) {
        server.getGlobalRegionScheduler().runAtFixedRate(plugin, scheduled -> run(doing, task), ticks, ticks);
    }

    /** Repeats a task on each of an entity's ticks, until the entity is gone. */
    void eachTickOf(Entity entity, String doing, Runnable task) {
        entity.getScheduler().runAtFixedRate(plugin, scheduled -> run(doing, task), null, 1, 1);
    }
}
