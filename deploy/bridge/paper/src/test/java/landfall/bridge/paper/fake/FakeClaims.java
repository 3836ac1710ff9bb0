package landfall.bridge.paper.fake;

import com.sk89q.worldguard.WorldGuard;
import com.sk89q.worldguard.protection.ApplicableRegionSet;
import com.sk89q.worldguard.protection.flags.Flag;
import com.sk89q.worldguard.protection.flags.Flags;
import com.sk89q.worldguard.protection.flags.StateFlag;
import com.sk89q.worldguard.protection.regions.ProtectedRegion;
import com.sk89q.worldguard.protection.regions.RegionContainer;
import com.sk89q.worldguard.protection.regions.RegionQuery;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import me.ryanhamshire.GriefPrevention.Claim;
import me.ryanhamshire.GriefPrevention.DataStore;
import me.ryanhamshire.GriefPrevention.GriefPrevention;
import org.bukkit.Location;

/** Installs claim plugins, which answer only on the thread that owns the spot. */
public final class FakeClaims {
    private FakeClaims() {
    }

    public static FakePlugins.Installed griefPrevention(FakeServer server, Predicate<Location> claimed) {
        GriefPrevention.instance = new GriefPrevention();
        GriefPrevention.instance.dataStore = new DataStore() {
            @Override
            public Claim getClaimAt(Location at, boolean ignoreHeight, Claim guess) {
                requireOwner(server, at);
                return ignoreHeight && claimed.test(at) ? new Claim() : null;
            }
        };
        return server.plugins.install("GriefPrevention");
    }

    public static void worldGuard(FakeServer server, Function<Location, ApplicableRegionSet> regions) {
        RegionQuery query = new RegionQuery() {
            @Override
            public ApplicableRegionSet getApplicableRegions(com.sk89q.worldedit.util.Location at) {
                requireOwner(server, at.adapted);
                return regions.apply(at.adapted);
            }
        };
        WorldGuard.getInstance().setPlatform(() -> new RegionContainer() {
            @Override
            public RegionQuery createQuery() {
                return query;
            }
        });
        server.plugins.install("WorldGuard");
    }

    /** Returns WorldGuard regions with these values of passthrough, null for unset. */
    public static ApplicableRegionSet regions(StateFlag.State... passthrough) {
        return () -> Arrays.stream(passthrough).<ProtectedRegion>map(state -> new ProtectedRegion() {
            @Override
            @SuppressWarnings("unchecked") // V is State for this flag.
            public <T extends Flag<V>, V> V getFlag(T flag) {
                return flag == Flags.PASSTHROUGH ? (V) state : null;
            }
        }).iterator();
    }

    private static void requireOwner(FakeServer server, Location at) {
        server.threads.require(server.threads.of(at.getWorld(), at.getBlockX() >> 4, at.getBlockZ() >> 4), "a claim");
    }
}
