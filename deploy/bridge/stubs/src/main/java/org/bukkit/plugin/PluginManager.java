package org.bukkit.plugin;

import org.bukkit.event.Event;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;

public interface PluginManager {
    Plugin getPlugin(String name);

    void callEvent(Event event);

    void registerEvent(Class<? extends Event> type, Listener listener, EventPriority priority, EventExecutor executor,
            Plugin plugin, boolean ignoreCancelled);
}
