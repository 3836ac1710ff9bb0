package landfall.bridge.players;

import java.util.HashMap;
import java.util.Map;

/**
 * A player's use of /rtp across the network.
 *
 * @param known whether the workers have answered; until then this holds only what happened here
 * @param last by region, the uptime of the last arrival that started a cooldown; negative if before this boot
 */
public record History(boolean known, int uses, Map<String, Long> last) {
    static final History UNKNOWN = new History(false, 0, Map.of());

    /** Says whether the next arrival is one of a newcomer's free ones. */
    public boolean isFree(int freeUses) {
        return known && uses < freeUses;
    }

    /** Returns the milliseconds of a region's cooldown that are left. */
    public long remaining(String region, long cooldownMs, long now) {
        Long at = last.get(region);
        return at == null ? 0 : Math.max(0, at + cooldownMs - now);
    }

    /** Answers come in any order, and may predate an arrival here, so the greater of each figure stands. */
    History merge(History other) {
        Map<String, Long> latest = new HashMap<>(last);
        other.last.forEach((region, at) -> latest.merge(region, at, Math::max));
        return new History(known || other.known, Math.max(uses, other.uses), Map.copyOf(latest));
    }
}
