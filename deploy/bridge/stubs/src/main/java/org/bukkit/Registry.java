package org.bukkit;

import java.util.List;
import org.bukkit.block.Biome;

public interface Registry<T extends Keyed> extends Iterable<T> {
    Registry<Biome> BIOME = () -> List.of(Biome.values()).iterator();
    Registry<Material> MATERIAL = () -> List.of(Material.values()).iterator();
}
