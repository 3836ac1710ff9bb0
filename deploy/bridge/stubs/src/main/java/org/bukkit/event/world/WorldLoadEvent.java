package org.bukkit.event.world;

import org.bukkit.World;
import org.bukkit.event.Event;

public class WorldLoadEvent extends Event {
    private final World world;

    public WorldLoadEvent(World world) {
        this.world = world;
    }

    public World getWorld() {
        return world;
    }
}
