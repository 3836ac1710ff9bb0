package landfall.bridge.api;

import java.util.List;

/**
 * Where to look for a spot.
 *
 * @param region a region's name in any case, or null for the default of the world
 * @param world a world's key or name, or null for the region's own
 * @param biomes if any, those that the landing may be in
 */
public record Destination(String region, String world, List<String> biomes) {
    /** Wherever a bare /rtp would go. */
    public static final Destination DEFAULT = new Destination(null, null, List.of());

    public Destination {
        biomes = List.copyOf(biomes);
    }

    /** Anywhere in a region. */
    public static Destination region(String name) {
        return new Destination(name, null, List.of());
    }
}
