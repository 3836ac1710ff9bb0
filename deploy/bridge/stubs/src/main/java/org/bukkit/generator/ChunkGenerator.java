package org.bukkit.generator;

public abstract class ChunkGenerator {
}
