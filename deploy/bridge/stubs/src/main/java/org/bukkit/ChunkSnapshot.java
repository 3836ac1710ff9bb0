package org.bukkit;

import org.bukkit.block.Biome;
import org.bukkit.block.data.BlockData;

public interface ChunkSnapshot {
    BlockData getBlockData(int x, int y, int z);

    Biome getBiome(int x, int y, int z);

    boolean isSectionEmpty(int index);
}
