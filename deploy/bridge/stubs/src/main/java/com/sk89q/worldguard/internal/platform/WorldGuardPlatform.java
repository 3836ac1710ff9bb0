package com.sk89q.worldguard.internal.platform;

import com.sk89q.worldguard.protection.regions.RegionContainer;

public interface WorldGuardPlatform {
    RegionContainer getRegionContainer();
}
