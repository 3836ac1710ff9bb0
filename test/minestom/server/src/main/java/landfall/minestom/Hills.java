package landfall.minestom;

import java.util.List;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;
import net.minestom.server.instance.generator.Generator;
import net.minestom.server.instance.generator.UnitModifier;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;

/**
 * Rolling land, over a third of it under water. Only the deepest chunks are ocean, so a biome alone does not say
 * whether a column is dry. There is a level hilltop at the origin.
 */
final class Hills implements Generator {
    static final List<String> BIOMES = List.of("minecraft:desert", "minecraft:ocean", "minecraft:plains");

    private static final int SEA_LEVEL = 62;
    private static final int SOIL_BASE = 48;

    /** Returns the height of the top block of ground. */
    static int ground(int x, int z) {
        return 63 + (int) Math.round(4 * Math.cos(x / 41.0) + 4 * Math.cos(z / 31.0));
    }

    /** Returns a column's biome, which is that of its whole chunk. */
    static RegistryKey<Biome> biome(int x, int z) {
        if (ground(x & ~15 | 8, z & ~15 | 8) < SEA_LEVEL - 3) {
            return Biome.OCEAN;
        }
        return Math.floorMod(x >> 7, 4) == 2 ? Biome.DESERT : Biome.PLAINS;
    }

    @Override
    public void generate(GenerationUnit unit) {
        Point start = unit.absoluteStart();
        UnitModifier chunk = unit.modifier();
        RegistryKey<Biome> biome = biome(start.blockX(), start.blockZ());
        chunk.fillBiome(biome);
        chunk.fillHeight(start.blockY(), SOIL_BASE, Block.STONE);
        for (int x = start.blockX(); x < start.blockX() + 16; x++) {
            for (int z = start.blockZ(); z < start.blockZ() + 16; z++) {
                int ground = ground(x, z);
                for (int y = SOIL_BASE; y <= Math.max(ground, SEA_LEVEL); y++) {
                    chunk.setBlock(x, y, z, y < ground ? Block.DIRT : Block.WATER);
                }
                chunk.setBlock(x, ground, z, biome.equals(Biome.PLAINS) ? Block.GRASS_BLOCK : Block.SAND);
            }
        }
    }
}
