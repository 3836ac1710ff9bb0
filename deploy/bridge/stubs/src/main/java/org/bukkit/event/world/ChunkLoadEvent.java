package org.bukkit.event.world;

import org.bukkit.Chunk;
import org.bukkit.World;
import org.bukkit.event.Event;

public class ChunkLoadEvent extends Event {
    private final World world;
    private final Chunk chunk;

    public ChunkLoadEvent(World world, Chunk chunk) {
        this.world = world;
        this.chunk = chunk;
    }

    public World getWorld() {
        return world;
    }

    public Chunk getChunk() {
        return chunk;
    }
}
