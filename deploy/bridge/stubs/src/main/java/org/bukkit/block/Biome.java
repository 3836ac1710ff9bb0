package org.bukkit.block;

import java.util.Locale;
import org.bukkit.Keyed;
import org.bukkit.NamespacedKey;

public enum Biome implements Keyed {
    PLAINS, OCEAN, LUSH_CAVES, CUSTOM;

    @Override
    public NamespacedKey getKey() {
        return new NamespacedKey("minecraft", name().toLowerCase(Locale.ROOT));
    }
}
