package org.bukkit;

import java.util.Set;

public interface Tag<T extends Keyed> extends Keyed {
    String REGISTRY_BLOCKS = "blocks";

    Set<T> getValues();
}
