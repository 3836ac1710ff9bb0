package com.sk89q.worldguard.protection;

import com.sk89q.worldguard.protection.regions.ProtectedRegion;
import java.util.Collections;
import java.util.Iterator;

public class FailedLoadRegionSet implements ApplicableRegionSet {
    @Override
    public Iterator<ProtectedRegion> iterator() {
        return Collections.emptyIterator();
    }
}
