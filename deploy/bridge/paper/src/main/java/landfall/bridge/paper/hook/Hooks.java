package landfall.bridge.paper.hook;

import java.util.Optional;
import landfall.bridge.Bridge;
import landfall.bridge.platform.Economy;
import org.bukkit.Location;
import org.bukkit.plugin.Plugin;

/** The plugins that Landfall works with, each used for as long as it is enabled. Not part of the API. */
public final class Hooks implements AutoCloseable {
    private final Plugin landfall;
    // Looked up once: the plugin manager is locked while any plugin enables or disables.
    private final Plugin vault;
    private final Plugin worldGuard;
    private final Plugin griefPrevention;
    private final Plugin placeholderApi;
    private Runnable withdrawPlaceholders = () -> { };

    /** Finds those that are installed. */
    public Hooks(Plugin landfall) {
        this.landfall = landfall;
        vault = find("Vault");
        worldGuard = find("WorldGuard");
        griefPrevention = find("GriefPrevention");
        placeholderApi = find("PlaceholderAPI");
    }

    /** Says whether a claim covers a spot. The spot's thread. A hook that fails throws, which refuses the spot. */
    public boolean claimed(Location spot) {
        return enabled(worldGuard) && WorldGuardHook.claimed(spot)
                || enabled(griefPrevention) && GriefPreventionHook.claimed(spot);
    }

    /** Returns the economy that Vault has now. Any thread. */
    public Optional<Economy> economy() {
        return enabled(vault) ? VaultHook.find(landfall.getServer()) : Optional.empty();
    }

    /** Offers %landfall_KEY% until {@link #close}. */
    public void offerPlaceholders(Bridge bridge) {
        if (enabled(placeholderApi)) {
            withdrawPlaceholders = PlaceholderHook.offer(bridge);
        }
    }

    @Override
    public void close() {
        if (enabled(placeholderApi)) {
            withdrawPlaceholders.run();
        }
    }

    private Plugin find(String name) {
        Plugin plugin = landfall.getServer().getPluginManager().getPlugin(name);
        if (plugin != null) {
            landfall.getLogger().info("Found " + name + ".");
        }
        return plugin;
    }

    private static boolean enabled(Plugin plugin) {
        return plugin != null && plugin.isEnabled();
    }
}
