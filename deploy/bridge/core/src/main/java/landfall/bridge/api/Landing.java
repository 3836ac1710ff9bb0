package landfall.bridge.api;

import java.util.UUID;

/** A player and the block that their feet will be in, or are in. The world and biome are namespaced keys. */
public record Landing(UUID player, String playerName, String region, String world, int x, int y, int z, String biome) {
}
