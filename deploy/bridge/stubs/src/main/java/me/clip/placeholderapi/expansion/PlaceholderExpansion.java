package me.clip.placeholderapi.expansion;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bukkit.OfflinePlayer;

public abstract class PlaceholderExpansion {
    /** Not in the real API: it stands for the expansion manager. */
    public static final Map<String, PlaceholderExpansion> REGISTERED = new ConcurrentHashMap<>();

    public abstract String getIdentifier();

    public abstract String getAuthor();

    public abstract String getVersion();

    public abstract boolean persist();

    public abstract String onRequest(OfflinePlayer player, String key);

    public boolean register() {
        REGISTERED.put(getIdentifier(), this);
        return true;
    }

    public final boolean unregister() {
        return REGISTERED.remove(getIdentifier(), this);
    }
}
