package com.sk89q.worldguard.protection.regions;

import com.sk89q.worldguard.protection.flags.Flag;

public abstract class ProtectedRegion {
    public abstract <T extends Flag<V>, V> V getFlag(T flag);
}
