package landfall.bridge.teleport;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import landfall.bridge.players.Guest;
import landfall.bridge.protocol.Command.Configure;
import landfall.bridge.protocol.Query;

/** First joins. There is no second chance at one, so it waits for workers that are starting or changing over. */
public final class Newcomers {
    /** After this a player has settled in, and being moved would be a surprise. */
    private static final long PATIENCE_MS = 30_000;

    private final Parts parts;
    private final Trips trips;
    private final Desk desk;
    private final Map<Guest, Long> deadlines = new LinkedHashMap<>();

    public Newcomers(Parts parts, Trips trips, Desk desk) {
        this.parts = parts;
        this.trips = trips;
        this.desk = desk;
    }

    public void joined(Guest guest) {
        long deadline = parts.host().loop().now() + PATIENCE_MS;
        if (!settle(guest, deadline)) {
            deadlines.put(guest, deadline);
        }
    }

    public void pulse() {
        deadlines.entrySet().removeIf(waiting -> settle(waiting.getKey(), waiting.getValue()));
    }

    /** Sends a newcomer if that is due, and says whether their wait is over. */
    private boolean settle(Guest guest, long deadline) {
        if (!parts.guests().isHere(guest) || trips.isTravelling(guest.id())) {
            return true;
        }
        Optional<String> region = parts.directory().settings().map(Configure::firstJoin);
        if (region.filter(name -> !isUnserved(name)).isEmpty() && parts.host().loop().now() < deadline) {
            return false;
        }
        desk.occasion(guest, Configure::firstJoin);
        return true;
    }

    private boolean isUnserved(String region) {
        try {
            return !region.isEmpty() && !parts.directory().plan(new Query(region, "", List.of(), false, false), "")
                    .isReachable(parts.link());
        } catch (Refusal unknown) {
            // Waiting will not help. The request will say what is wrong.
            return false;
        }
    }
}
