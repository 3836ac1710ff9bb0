package landfall.bridge.teleport;

import java.util.function.Consumer;
import landfall.bridge.api.Landing;
import landfall.bridge.chunks.Loader;
import landfall.bridge.chunks.Reservations;
import landfall.bridge.chunks.Site;
import landfall.bridge.platform.LiveChunk;
import landfall.bridge.platform.WorldInfo;
import landfall.bridge.protocol.Block;
import landfall.bridge.protocol.Command.Move;
import landfall.bridge.protocol.Cost;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Report.Completion;
import landfall.bridge.protocol.Status;

/** A spot that a worker has offered, and the hold on its chunk. */
final class Offer {
    private final Parts parts;
    private final Head head;
    private final Move move;
    private final Landing landing;
    private final Reservations.Reservation reservation;
    private boolean checking;
    private boolean passed;
    private boolean closed;
    private Cost cost;

    Offer(Parts parts, Head head, Move move, Landing landing) {
        this.parts = parts;
        this.head = head;
        this.move = move;
        this.landing = landing;
        Site site = new Site(head.world(), move.spot().chunk());
        this.reservation = parts.terrain().reservations().openForMove(move.reservation(), site);
        parts.answers().begin(head);
    }

    Landing landing() {
        return landing;
    }

    Block spot() {
        return move.spot();
    }

    /** Returns what loading the chunk cost, or null if it was in memory. */
    Cost cost() {
        return cost;
    }

    boolean hasPassed() {
        return passed;
    }

    /** Says whether this was sent after a move that has been overtaken on the way. */
    boolean isNewerThan(Head other) {
        return head.fence().equals(other.fence()) && head.sentAtMs() > other.sentAtMs();
    }

    /**
     * Loads the chunk and checks the spot, unless that is under way. A safe spot is pinned. A refusal closes the
     * offer and is sent to the worker. Neither callback runs if the offer has been closed meanwhile.
     */
    void check(Runnable safe, Consumer<String> refused) {
        if (checking) {
            return;
        }
        checking = true;
        parts.terrain().loader().load(reservation.site(), false, true, this::inspect, loaded -> {
            if (closed) {
                return;
            }
            checking = false;
            cost = cost == null ? loaded.cost() : cost;
            SpotCheck.Finding finding = loaded.value();
            passed = finding != null && finding.status() == Status.OK;
            if (passed) {
                safe.run();
            } else {
                refused.accept(refuse(loaded));
            }
        });
    }

    private SpotCheck.Finding inspect(LiveChunk chunk) {
        WorldInfo world = parts.host().world(head.world()).orElseThrow();
        SpotCheck.Finding finding = SpotCheck.inspect(parts.host(), world, chunk, move, landing);
        if (finding.status() == Status.OK) {
            reservation.pin(chunk);
        }
        return finding;
    }

    private String refuse(Loader.Loaded<SpotCheck.Finding> loaded) {
        closed = true;
        reservation.close();
        SpotCheck.Finding finding = loaded.value();
        if (finding == null) {
            Status status = loaded.status() == Status.UNFINISHED ? Status.UNFINISHED : Status.FAILED;
            parts.answers().complete(head, Completion.of(head, status, loaded.detail()));
            return "the chunk did not load";
        }
        if (finding.status() == Status.CHANGED) {
            parts.terrain().sampler().complete(head, Status.CHANGED, finding.snapshot(), move.whole(), loaded.cost(),
                    completion -> parts.answers().complete(head, completion));
        } else {
            parts.answers().complete(head,
                    new Completion(head.id(), head.world(), finding.status(), finding.detail(), null, null,
                            loaded.cost()));
        }
        return finding.detail();
    }

    /** Lets the spot go, with no answer to its worker. */
    void close() {
        if (!closed) {
            closed = true;
            reservation.close();
            parts.answers().settle(head);
        }
    }
}
