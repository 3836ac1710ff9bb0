package org.bukkit;

import java.util.Locale;

public enum Material implements Keyed {
    AIR, GRASS_BLOCK, LAVA, OAK_LEAVES, OAK_SIGN, STICK, STONE, WHITE_CARPET;

    @Override
    public NamespacedKey getKey() {
        return new NamespacedKey("minecraft", name().toLowerCase(Locale.ROOT));
    }

    public boolean isBlock() {
        return this != STICK;
    }

    public boolean isSolid() {
        return this == OAK_SIGN || this != WHITE_CARPET && isCollidable();
    }

    public boolean isCollidable() {
        if (!isBlock()) {
            throw new IllegalArgumentException(this + " is not a block");
        }
        return this != AIR && this != LAVA && this != OAK_SIGN;
    }
}
