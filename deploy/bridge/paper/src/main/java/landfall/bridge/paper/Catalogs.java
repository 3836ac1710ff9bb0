package landfall.bridge.paper;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import landfall.bridge.platform.Catalog;
import org.bukkit.Keyed;
import org.bukkit.Material;
import org.bukkit.Registry;
import org.bukkit.Server;
import org.bukkit.Tag;

/** Reads the server's blocks, tags and biomes. All is sorted, so that a restart does not look like a change. */
final class Catalogs {
    /** What servers before 1.21.3 call every biome from a datapack. */
    static final String UNNAMED_BIOME = "minecraft:custom";

    private Catalogs() {
    }

    static Catalog read(Server server) {
        List<Material> solid = new ArrayList<>();
        List<Material> passable = new ArrayList<>();
        List<Material> other = new ArrayList<>();
        for (Material material : Registry.MATERIAL) {
            if (!material.isBlock()) {
                continue;
            }
            // Collision comes first: the server calls signs, banners and pressure plates solid.
            if (!material.isCollidable()) {
                passable.add(material);
            } else if (material.isSolid()) {
                solid.add(material);
            } else {
                other.add(material);
            }
        }
        Map<String, List<String>> tags = new TreeMap<>();
        for (Tag<Material> tag : server.getTags(Tag.REGISTRY_BLOCKS, Material.class)) {
            tags.put(name(tag), names(tag.getValues()));
        }
        return new Catalog(names(solid), names(passable), names(other), Collections.unmodifiableMap(tags), biomes());
    }

    @SuppressWarnings("deprecation") // Its successor is still experimental in 1.20.6.
    private static List<String> biomes() {
        return names(Registry.BIOME).stream().filter(name -> !name.equals(UNNAMED_BIOME)).toList();
    }

    static List<String> names(Iterable<? extends Keyed> things) {
        List<String> names = new ArrayList<>();
        for (Keyed thing : things) {
            names.add(name(thing));
        }
        Collections.sort(names);
        return List.copyOf(names);
    }

    static String name(Keyed thing) {
        return thing.getKey().toString();
    }
}
