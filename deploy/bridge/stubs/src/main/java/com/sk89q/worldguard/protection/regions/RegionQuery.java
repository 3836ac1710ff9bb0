package com.sk89q.worldguard.protection.regions;

import com.sk89q.worldedit.util.Location;
import com.sk89q.worldguard.protection.ApplicableRegionSet;

public abstract class RegionQuery {
    public abstract ApplicableRegionSet getApplicableRegions(Location location);
}
