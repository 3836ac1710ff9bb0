package landfall.bridge.platform;

import java.util.List;
import java.util.Map;

/**
 * The server's blocks and biomes, by namespaced name. With no blocks, workers use their own table.
 *
 * @param solid blocks that bear a player
 * @param passable blocks with no collision: air and flowers, but water and fire too
 * @param other the rest, such as carpets
 * @param tags the blocks of each tag, which is named without the "#", as in "minecraft:leaves"
 * @param biomes every biome, datapacks included
 */
public record Catalog(
        List<String> solid, List<String> passable, List<String> other, Map<String, List<String>> tags,
        List<String> biomes) {
}
