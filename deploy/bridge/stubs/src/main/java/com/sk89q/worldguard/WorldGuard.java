package com.sk89q.worldguard;

import com.sk89q.worldguard.internal.platform.WorldGuardPlatform;

public final class WorldGuard {
    private static final WorldGuard INSTANCE = new WorldGuard();

    private WorldGuardPlatform platform;

    public static WorldGuard getInstance() {
        return INSTANCE;
    }

    public WorldGuardPlatform getPlatform() {
        return platform;
    }

    public void setPlatform(WorldGuardPlatform platform) {
        this.platform = platform;
    }
}
