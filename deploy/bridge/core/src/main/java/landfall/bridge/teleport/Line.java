package landfall.bridge.teleport;

import java.util.ArrayList;
import java.util.List;

/**
 * A region's waiting line. The first few in it search, and one that is told "busy" keeps its place and tries again a
 * moment later.
 */
final class Line {
    private final List<Trip> trips = new ArrayList<>();

    boolean isEmpty() {
        return trips.isEmpty();
    }

    /** Takes a trip, unless the line is full. One that is in it keeps its place. */
    boolean join(Trip trip, int limit) {
        return trips.contains(trip) || trips.size() < limit && trips.add(trip);
    }

    void leave(Trip trip) {
        trips.remove(trip);
    }

    /** Counts from 1, and returns 0 for a trip that is not in the line. */
    int position(Trip trip) {
        return trips.indexOf(trip) + 1;
    }

    int length() {
        return trips.size();
    }
}
