package me.ryanhamshire.GriefPrevention;

import org.bukkit.Location;

public abstract class DataStore {
    public abstract Claim getClaimAt(Location location, boolean ignoreHeight, Claim guess);
}
