package landfall.bridge.players;

import java.util.OptionalLong;
import java.util.regex.Pattern;
import landfall.bridge.platform.Permission;
import landfall.bridge.platform.Player;
import landfall.bridge.protocol.Region;

/**
 * What a player's permissions change about a region's terms. Permissions can be read only on the player's thread, so
 * this carries them elsewhere.
 *
 * @param cooldownMs replaces the region's cooldown
 * @param warmupMs replaces the region's warm-up
 */
public record Perks(boolean free, boolean freeBiome, boolean noCancel, OptionalLong cooldownMs, OptionalLong warmupMs) {
    /** The region's terms as they stand. */
    public static final Perks NONE = new Perks(false, false, false, OptionalLong.empty(), OptionalLong.empty());

    private static final Pattern SECONDS = Pattern.compile("\\d{1,9}");

    /** The player's thread. */
    public static Perks of(Player player) {
        return new Perks(Permission.FREE.heldBy(player), Permission.FREE_BIOME.heldBy(player),
                Permission.NO_CANCEL.heldBy(player), rank(player, Permission.NO_COOLDOWN, "rtp.cooldown."),
                rank(player, Permission.NO_DELAY, "rtp.delay."));
    }

    /** Of several ranks, the kindest wins. */
    private static OptionalLong rank(Player player, Permission exempt, String prefix) {
        if (exempt.heldBy(player)) {
            return OptionalLong.of(0);
        }
        return player.permissionsUnder(prefix).stream()
                .map(node -> node.substring(prefix.length()))
                .filter(SECONDS.asMatchPredicate())
                .mapToLong(seconds -> 1000 * Long.parseLong(seconds))
                .min();
    }

    public long cooldown(Region region) {
        return cooldownMs.orElse(region.cooldownMs());
    }

    public long warmup(Region region) {
        return warmupMs.orElse(region.warmupMs());
    }

    public double price(Region region, boolean biomeQuery) {
        return free ? 0 : region.price() + (biomeQuery && !freeBiome ? region.biomePrice() : 0);
    }
}
