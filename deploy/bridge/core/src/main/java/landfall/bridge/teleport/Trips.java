package landfall.bridge.teleport;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import landfall.bridge.api.Landing;
import landfall.bridge.api.TeleportResult;
import landfall.bridge.players.Guest;
import landfall.bridge.protocol.Command.End;
import landfall.bridge.protocol.Command.Move;
import landfall.bridge.protocol.Command.Routed;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Origin;
import landfall.bridge.protocol.Reasons;
import landfall.bridge.protocol.Report.Completion;
import landfall.bridge.protocol.Report.Outcome;
import landfall.bridge.protocol.Report.Relay;
import landfall.bridge.protocol.Result;
import landfall.bridge.protocol.Status;
import landfall.bridge.protocol.Verdict;
import landfall.bridge.text.Text;

/** The trips under way and the requests that have ended. It takes each command to the one that it names. */
public final class Trips {
    private static final int MAX_TRIPS = 4096;
    private static final int MAX_ENDED = 16_384;
    private static final long ENDED_MEMORY_MS = 120_000;

    private final Parts parts;
    private final Set<Trip> all = new LinkedHashSet<>();
    /** A trip leaves this when it ends, or sooner if its player has gone to another server. */
    private final Map<UUID, Trip> byPlayer = new ConcurrentHashMap<>();
    private final Map<String, Trip> byRequest = new HashMap<>();
    /** By request id, and by origin too where there is one. */
    private final LinkedHashMap<Object, Ended> ended = new LinkedHashMap<>();
    private final Map<String, Line> lines = new HashMap<>();

    private record Ended(Outcome outcome, Origin origin, long at) {
    }

    public Trips(Parts parts) {
        this.parts = parts;
    }

    /** Starts a trip for a player who is here. */
    public void open(Caller caller, Guest guest, Plan plan) {
        if (!parts.guests().isHere(guest)) {
            refuse(caller, guest, guest.name(), Ending.OFFLINE);
        } else if (byPlayer.containsKey(guest.id())) {
            refuse(caller, guest, guest.name(), Ending.IN_PROGRESS);
        } else {
            start(caller, guest.id(), guest.name(), guest, plan);
        }
    }

    /** Starts a trip for a player who is on another server. */
    void expect(Caller.Worker caller, UUID player, Plan plan) {
        Trip earlier = byPlayer.get(player);
        // A player who is here cannot be asking from elsewhere: the command is late.
        if (parts.guests().find(player).isPresent() || earlier != null && earlier.guest() != null) {
            refuse(caller, null, caller.player().name(), Ending.IN_PROGRESS);
            return;
        }
        if (earlier != null) {
            earlier.abandon(
                    Ending.of(new Verdict(Result.CANCELLED, Reasons.IN_PROGRESS, "a newer request replaced it")));
        }
        parts.histories().fetch(player);
        start(caller, player, caller.player().name(), null, plan.here());
    }

    private void start(Caller caller, UUID player, String name, Guest guest, Plan plan) {
        if (all.size() >= MAX_TRIPS) {
            refuse(caller, guest, name, Ending.BEHIND);
            return;
        }
        Trip trip = new Trip(parts, this, caller, player, name, guest, plan);
        all.add(trip);
        byPlayer.put(player, trip);
        if (caller instanceof Caller.Worker worker) {
            opened(worker.id(), trip);
        }
        trip.start();
    }

    /** Ends a request that never began. The guest may be null. */
    public void refuse(Caller caller, Guest guest, String name, Ending ending) {
        Verdict verdict = ending.verdict();
        if (!verdict.reason().equals(Reasons.IN_PROGRESS)) {
            parts.journal().write(name, Journal.describe(verdict));
        }
        if (caller instanceof Caller.Worker worker) {
            closed(worker.origin(), new Outcome(worker.id(), worker.player(), null, null, verdict.outcome(),
                    verdict.reason(), verdict.detail(), null, 0, null));
        }
        tell(caller, guest, name, ending, null);
    }

    /** Tells the caller, and the player if it concerns them. The guest and the landing may be null. Any thread. */
    void tell(Caller caller, Guest guest, String name, Ending ending, Landing landing) {
        Verdict verdict = ending.verdict();
        boolean arrived = verdict.outcome() == Result.ARRIVED;
        boolean waitingToHear = switch (caller) {
            case Caller.Self self -> true;
            case Caller.Occasion occasion -> !verdict.reason().equals(Reasons.IN_PROGRESS);
            case Caller.Worker worker -> worker.origin() != null;
            default -> false;
        };
        if ((arrived || waitingToHear) && guest != null && ending.text() != null && parts.guests().isHere(guest)) {
            parts.languages().tell(guest.player(), ending.text());
        }
        if (caller instanceof Caller.Staff staff) {
            Text text = landing != null ? new Text("msgOtherArrived", ending.text().values())
                    : Ending.explain(Text.of(arrived ? "msgOtherTransferred" : "msgOtherFailed"), verdict);
            parts.languages().tell(staff.sender(), text.with("player", name));
        } else if (caller instanceof Caller.Plugin plugin) {
            TeleportResult.Status status = arrived && landing == null
                    ? TeleportResult.Status.TRANSFERRED : TeleportResult.Status.valueOf(verdict.outcome().name());
            // Another plugin's continuation must not run on the bridge thread, or on a tick thread.
            plugin.result().completeAsync(
                    () -> new TeleportResult(status, verdict.reason(), verdict.detail(), Optional.ofNullable(landing)));
        }
    }

    public void move(Head head, Move move) {
        if (parts.answers().repeat(head)) {
            return;
        }
        Trip trip = byRequest.get(move.request());
        boolean copy = parts.answers().seen(head);
        if (trip != null && (copy || trip.offered(head, move))) {
            return;
        }
        if (!copy) {
            parts.terrain().reservations().release(head.world(), List.of(move.reservation()));
        }
        if (!copy || !repeatOutcome(move.request())) {
            parts.answers().complete(head, Completion.of(head, Status.CLOSED, "the request is not open"));
        }
    }

    public void end(End end) {
        Trip trip = byRequest.get(end.request());
        if (trip != null) {
            trip.ended(end);
        } else {
            repeatOutcome(end.request());
        }
    }

    public void routed(Routed routed) {
        Trip trip = byRequest.get(routed.request());
        if (trip != null) {
            trip.routed(routed.server());
        }
    }

    /** Says whether a worker's command to open a request is a copy, and answers it if the request has ended. */
    boolean isCopy(String id, Origin origin) {
        return byRequest.containsKey(id) || repeatOutcome(id) || origin != null
                && (repeatOutcome(origin) || all.stream().anyMatch(trip -> origin.equals(trip.origin())));
    }

    private boolean repeatOutcome(Object key) {
        Ended known = ended.get(key);
        if (known != null) {
            report(known);
        }
        return known != null;
    }

    private void report(Ended request) {
        Outcome outcome = request.outcome();
        parts.link().send(outcome);
        if (request.origin() != null) {
            parts.link().send(
                    new Relay(request.origin(), new Verdict(outcome.outcome(), outcome.reason(), outcome.detail())));
        }
    }

    /** Hands a player to the trip that expects them, and says whether there was one. */
    public boolean joined(Guest guest) {
        Trip trip = byPlayer.get(guest.id());
        boolean expected = trip != null && trip.guest() == null;
        if (expected) {
            trip.joined(guest);
        }
        return expected;
    }

    public void quit(Guest guest) {
        Trip trip = byPlayer.get(guest.id());
        if (trip != null && trip.guest() == guest) {
            trip.quit();
            // A move that is under way belongs to the connection that has closed, and must not hold up the next.
            byPlayer.remove(guest.id(), trip);
        }
    }

    public void newOwner(String world) {
        all.forEach(trip -> trip.newOwner(world));
    }

    public void pulse() {
        each(Trip::pulse);
        long now = parts.host().loop().now();
        while (!ended.isEmpty() && now - ended.firstEntry().getValue().at() > ENDED_MEMORY_MS) {
            ended.pollFirstEntry();
        }
        lines.values().removeIf(Line::isEmpty);
    }

    public void reassure() {
        each(Trip::reassure);
    }

    public void abandonAll() {
        each(trip -> trip.abandon(Ending.of(Verdict.failed(Reasons.SHUTDOWN, "the server is stopping"))));
    }

    /** One trip's fault must not keep the others from their deadlines. */
    private void each(Consumer<Trip> action) {
        List.copyOf(all).forEach(trip -> parts.host().guard().run("tending a request", () -> action.accept(trip)));
    }

    /** Counts the trips that have not ended. */
    public int waiting() {
        return all.size();
    }

    /** Any thread. */
    public boolean isTravelling(UUID player) {
        return byPlayer.containsKey(player);
    }

    void opened(String id, Trip trip) {
        byRequest.put(id, trip);
    }

    void closed(Origin origin, Outcome outcome) {
        byRequest.remove(outcome.request());
        Ended request = new Ended(outcome, origin, parts.host().loop().now());
        ended.put(outcome.request(), request);
        if (origin != null) {
            ended.put(origin, request);
        }
        while (ended.size() > MAX_ENDED) {
            ended.pollFirstEntry();
        }
        report(request);
    }

    void finished(Trip trip) {
        all.remove(trip);
        byPlayer.remove(trip.player(), trip);
    }

    Line line(String region) {
        return lines.computeIfAbsent(region, name -> new Line());
    }
}
