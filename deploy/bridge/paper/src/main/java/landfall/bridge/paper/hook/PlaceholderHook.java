package landfall.bridge.paper.hook;

import landfall.bridge.Bridge;
import me.clip.placeholderapi.expansion.PlaceholderExpansion;
import org.bukkit.OfflinePlayer;

/** Answers %landfall_KEY% for PlaceholderAPI. */
final class PlaceholderHook extends PlaceholderExpansion {
    private final Bridge bridge;

    private PlaceholderHook(Bridge bridge) {
        this.bridge = bridge;
    }

    /** Registers the placeholders, and returns what withdraws them. */
    static Runnable offer(Bridge bridge) {
        PlaceholderHook hook = new PlaceholderHook(bridge);
        if (!hook.register()) {
            throw new IllegalStateException("PlaceholderAPI refused the \"landfall\" expansion; see its log");
        }
        return hook::unregister;
    }

    @Override
    public String getIdentifier() {
        return "landfall";
    }

    @Override
    public String getAuthor() {
        return "Landfall";
    }

    @Override
    public String getVersion() {
        return Bridge.VERSION;
    }

    /** Outlives /papi reload. */
    @Override
    public boolean persist() {
        return true;
    }

    @Override
    public String onRequest(OfflinePlayer player, String key) {
        return bridge.placeholder(player == null ? null : player.getUniqueId(), key);
    }
}
