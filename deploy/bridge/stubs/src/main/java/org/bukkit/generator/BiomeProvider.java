package org.bukkit.generator;

import java.util.List;
import org.bukkit.block.Biome;

public abstract class BiomeProvider {
    public abstract Biome getBiome(WorldInfo world, int x, int y, int z);

    public abstract List<Biome> getBiomes(WorldInfo world);
}
