package io.papermc.paper.threadedregions.scheduler;

import java.util.function.Consumer;
import org.bukkit.plugin.Plugin;

public interface EntityScheduler {
    boolean execute(Plugin plugin, Runnable task, Runnable retired, long delay);

    ScheduledTask runAtFixedRate(
            Plugin plugin, Consumer<ScheduledTask> task, Runnable retired, long delay, long period);
}
