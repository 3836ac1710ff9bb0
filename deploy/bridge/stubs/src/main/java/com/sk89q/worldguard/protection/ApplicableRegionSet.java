package com.sk89q.worldguard.protection;

import com.sk89q.worldguard.protection.regions.ProtectedRegion;

public interface ApplicableRegionSet extends Iterable<ProtectedRegion> {
}
