package landfall.bridge.paper.hook;

import me.ryanhamshire.GriefPrevention.GriefPrevention;
import org.bukkit.Location;

/** Keeps players out of GriefPrevention's claims, and from above and below them. */
final class GriefPreventionHook {
    private GriefPreventionHook() {
    }

    static boolean claimed(Location spot) {
        boolean ignoreHeight = true;
        return GriefPrevention.instance.dataStore.getClaimAt(spot, ignoreHeight, null) != null;
    }
}
