package landfall.bridge.paper.hook;

import com.sk89q.worldedit.bukkit.BukkitAdapter;
import com.sk89q.worldguard.WorldGuard;
import com.sk89q.worldguard.protection.ApplicableRegionSet;
import com.sk89q.worldguard.protection.FailedLoadRegionSet;
import com.sk89q.worldguard.protection.flags.Flags;
import com.sk89q.worldguard.protection.flags.StateFlag;
import com.sk89q.worldguard.protection.regions.ProtectedRegion;
import org.bukkit.Location;

/** Keeps players out of WorldGuard's regions, but for those whose passthrough flag says that they protect nothing. */
final class WorldGuardHook {
    private WorldGuardHook() {
    }

    static boolean claimed(Location spot) {
        ApplicableRegionSet regions = WorldGuard.getInstance().getPlatform().getRegionContainer().createQuery()
                .getApplicableRegions(BukkitAdapter.adapt(spot));
        if (regions instanceof FailedLoadRegionSet) {
            throw new IllegalStateException("WorldGuard could not load the regions of " + spot.getWorld().getName()
                    + ", so no spot there is known to be free; see its log");
        }
        for (ProtectedRegion region : regions) {
            if (region.getFlag(Flags.PASSTHROUGH) != StateFlag.State.ALLOW) {
                return true;
            }
        }
        return false;
    }
}
