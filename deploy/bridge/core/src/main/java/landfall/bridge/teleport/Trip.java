package landfall.bridge.teleport;

import java.util.Optional;
import java.util.UUID;
import landfall.bridge.api.Landing;
import landfall.bridge.platform.Player;
import landfall.bridge.players.Guest;
import landfall.bridge.protocol.Block;
import landfall.bridge.protocol.Command.Configure;
import landfall.bridge.protocol.Command.End;
import landfall.bridge.protocol.Command.Move;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Origin;
import landfall.bridge.protocol.Protocol;
import landfall.bridge.protocol.Query;
import landfall.bridge.protocol.Reasons;
import landfall.bridge.protocol.Report.Outcome;
import landfall.bridge.protocol.Report.Relay;
import landfall.bridge.protocol.Report.Request;
import landfall.bridge.protocol.Report.RouteRequest;
import landfall.bridge.protocol.Result;
import landfall.bridge.protocol.Verdict;
import landfall.bridge.protocol.Who;
import landfall.bridge.text.Text;

/**
 * One player's teleport. It ends exactly once. Only {@link #move} moves the player, and no stage after that leads back,
 * so no copy or late command can move them twice. A trip is one request, or in a waiting line one after another.
 */
final class Trip {
    /** How long the server has to finish a teleport, which loads the chunks around the player. */
    private static final long MOVE_LIMIT_MS = 15_000;
    private static final long LINE_LIMIT_MS = 300_000;

    private enum Stage {
        /** Waiting for the player's history, or for the warm-up before a route. */
        STARTING,
        IN_LINE,
        ROUTING,
        SEARCHING,
        MOVING,
        /** On the way to another server. */
        CROSSING,
        ENDED
    }

    private final Parts parts;
    private final Trips trips;
    private final Caller caller;
    private final UUID player;
    private final String name;
    private final Plan asked;
    private final Fare fare;
    private final Account account;
    private final long startedNanos;
    private Plan plan;
    /** Null until a player from another server has joined. */
    private Guest guest;
    private Stage stage = Stage.STARTING;
    /** The open request, or null while the workers know of none. */
    private String id;
    private long deadline = Long.MAX_VALUE;
    private long repeatAt;
    private Warmup warmup = Warmup.NONE;
    private Offer offer;
    private Passage passage;

    Trip(Parts parts, Trips trips, Caller caller, UUID player, String name, Guest guest, Plan plan) {
        this.parts = parts;
        this.trips = trips;
        this.caller = caller;
        this.player = player;
        this.name = name;
        this.guest = guest;
        this.asked = plan;
        this.plan = plan;
        this.fare = new Fare(parts, caller, player, plan);
        this.account = new Account(parts.journal(), name, plan.region().name());
        this.startedNanos = parts.host().loop().nanos();
        this.id = caller instanceof Caller.Worker worker ? worker.id() : null;
    }

    void start() {
        account.note("waiting");
        if (!reachable()) {
            end(Ending.UNAVAILABLE);
        } else if (fare.needsHistory()) {
            parts.histories().whenFetched(player, this::admit);
        } else {
            admit();
        }
    }

    private void admit() {
        if (stage != Stage.STARTING) {
            return;
        }
        Optional<Ending> refusal = fare.assess();
        if (refusal.isPresent()) {
            end(refusal.get());
            return;
        }
        if (caller instanceof Caller.Self self) {
            warmup = Warmup.start(parts, guest, plan.region(), self, this::warmedUp,
                    reason -> end(Ending.of(Verdict.cancelled(reason))));
        }
        // Nothing tells another server of a cancelled warm-up, so it is not asked to expect the player until after.
        if (!plan.routed() || !warmup.isRunning()) {
            queueOrAsk();
        }
    }

    private void warmedUp() {
        if (stage == Stage.STARTING) {
            queueOrAsk();
        } else {
            check();
        }
    }

    private void queueOrAsk() {
        if (!mayWait() || line().isEmpty()) {
            ask();
        } else if (!waitInLine()) {
            end(Ending.of(Verdict.busy("the waiting line is full")));
        }
    }

    private void ask() {
        plan = asked;
        id = id == null ? parts.link().newId() : id;
        trips.opened(id, this);
        stage = plan.routed() ? Stage.ROUTING : Stage.SEARCHING;
        deadline = now() + warmup.remaining() + (origin() == null ? Protocol.REQUEST_DEADLINE : Protocol.JOIN_DEADLINE);
        account.note("searching");
        send();
    }

    /** Says what the trip is waiting for. */
    private void send() {
        repeatAt = now() + Protocol.REPEAT_EVERY;
        Query query = plan.query();
        if (stage == Stage.ROUTING) {
            parts.link().send(new RouteRequest(id, who(),
                    new Query(query.region(), query.world(), query.biomes(), query.unqueued(), !fare.counts())));
        } else if (offer == null) {
            sendRequest();
        } else if (guest == null && offer.hasPassed()) {
            parts.link().send(new Relay(origin(), null));
        }
    }

    private void sendRequest() {
        Query query = plan.query();
        parts.link().send(
                new Request(id, who(), query.region(), plan.world(), query.biomes(), query.unqueued(), deadline));
    }

    /** A new owner has never heard of the request, whether or not the old one left a spot. */
    void newOwner(String world) {
        if (stage == Stage.SEARCHING && plan.world().equals(world)) {
            sendRequest();
        }
    }

    void routed(String target) {
        if (stage != Stage.ROUTING) {
            return;
        }
        if (!target.equals(parts.link().server())) {
            cross(target);
        } else if (plan.world().isEmpty()) {
            end(Ending.of(Verdict.failed(Reasons.UNKNOWN_REGION, "this server does not have the region")));
        } else {
            plan = plan.here();
            stage = Stage.SEARCHING;
            send();
        }
    }

    private void cross(String target) {
        stage = Stage.CROSSING;
        deadline = now() + Protocol.JOIN_DEADLINE;
        line().leave(this);
        account.sentTo(target);
        parts.languages().tell(guest.player(), Text.of("msgTransfer").with("server", target));
        Player leaving = guest.player();
        parts.host().onPlayer(leaving, "sending a player to another server", () -> leaving.connect(target), () -> { });
    }

    /** Takes a move that has not been seen before, and says false if the request cannot have one from that world. */
    boolean offered(Head head, Move move) {
        if (stage == Stage.MOVING || offer != null && offer.isNewerThan(head)) {
            return true;
        }
        if (stage != Stage.SEARCHING || !plan.world().equals(head.world())) {
            return false;
        }
        Block spot = move.spot();
        Offer replaced = offer;
        offer = new Offer(parts, head, move,
                new Landing(player, name, plan.region().name(), plan.world(), spot.x(), spot.y(), spot.z(),
                        move.biome()));
        if (replaced != null) {
            replaced.close();
        }
        line().leave(this);
        account.searched(move.search());
        check();
        return true;
    }

    private void check() {
        if (stage == Stage.SEARCHING && offer != null && !warmup.isRunning()) {
            offer.check(this::passed, why -> {
                offer = null;
                account.refused(why);
                repeatAt = now() + Protocol.REPEAT_EVERY;
            });
        }
    }

    private void passed() {
        if (guest == null) {
            account.note("expected from " + origin().server());
            send();
        } else {
            move();
        }
    }

    /** The player has come from the other server. The spot is checked again, as time has passed. */
    void joined(Guest arrival) {
        guest = arrival;
        check();
    }

    private void move() {
        stage = Stage.MOVING;
        deadline = now() + MOVE_LIMIT_MS;
        passage = new Passage(parts, guest, plan.region(), offer.landing(), fare, this::moved, this::movedLate);
        passage.start();
    }

    private void moved(Ending ending, double paid) {
        if (stage != Stage.MOVING) {
            return;
        }
        if (ending.verdict().outcome() == Result.ARRIVED) {
            fare.arrived();
        }
        end(ending);
        giveReceipt(paid);
    }

    /** The request has ended as a failure, and stays so. But the player has had the teleport, and it counts. */
    private void movedLate(Ending ending, double paid) {
        fare.arrived();
        account.note("arrived after the time limit, when the request had been reported as failed");
        parts.languages().tell(guest.player(), ending.text());
        giveReceipt(paid);
    }

    private void giveReceipt(double paid) {
        if (paid > 0) {
            parts.languages().tell(guest.player(), Text.of("msgCharged").with("price", parts.till().format(paid)));
        }
    }

    /** A worker has given up, or has word from the server that the player was sent to. */
    void ended(End end) {
        boolean open = stage == Stage.ROUTING || stage == Stage.SEARCHING;
        if (stage == Stage.CROSSING) {
            end(Ending.of(end.verdict()));
        } else if (open && end.outcome() != Result.ARRIVED) {
            account.searched(end.search());
            if (end.outcome() == Result.BUSY && mayWait() && waitInLine()) {
                closeRequest(end.verdict());
            } else {
                end(Ending.of(end.verdict()));
            }
        }
    }

    private boolean waitInLine() {
        boolean newcomer = line().position(this) == 0;
        if (!line().join(this, lineLimit())) {
            return false;
        }
        // One that has just been told "busy" pauses; one that has not asked yet goes as soon as its turn comes.
        repeatAt = id == null ? now() : now() + Protocol.REPEAT_EVERY;
        deadline = startedNanos / 1_000_000 + warmup.length() + LINE_LIMIT_MS;
        stage = Stage.IN_LINE;
        account.note("waiting in line");
        if (newcomer) {
            parts.languages().tell(guest.player(), Text.of("msgLine").with("position", line().position(this)));
        }
        return true;
    }

    void quit() {
        if (stage != Stage.MOVING && stage != Stage.CROSSING) {
            end(Ending.of(Verdict.cancelled(Reasons.QUIT)));
        }
    }

    /** Keeps the time limits, and repeats what may have been lost. */
    void pulse() {
        boolean late = now() >= deadline;
        if (stage == Stage.ENDED || stage == Stage.CROSSING && !late) {
            return;
        }
        if (stage == Stage.MOVING) {
            if (late) {
                passage.fail(Passage.refused("the server never finished the teleport"));
            }
        } else if (late) {
            end(Ending.of(stage == Stage.IN_LINE ? Verdict.busy("the line did not move in time")
                    : Verdict.failed(Reasons.DEADLINE, stage == Stage.CROSSING
                    ? "the other server sent no word" : "")));
        } else if (!reachable()) {
            end(Ending.UNAVAILABLE);
        } else if (now() >= repeatAt && stage == Stage.IN_LINE) {
            if (line().position(this) <= parts.directory().settings().map(Configure::maxGenerations).orElse(1)) {
                ask();
            }
        } else if (now() >= repeatAt && stage != Stage.STARTING) {
            send();
        }
    }

    /** Tells a player who is kept waiting why. Called each second. */
    void reassure() {
        boolean waiting = stage == Stage.IN_LINE || stage == Stage.ROUTING || stage == Stage.SEARCHING;
        if (waiting && guest != null && !warmup.isRunning() && latencyMs() > Protocol.HEARTBEAT_EVERY) {
            int position = line().position(this);
            parts.languages().flash(guest.player(), position == 0 ? Text.of("msgSearching")
                    : Text.of("msgLinePosition").with("position", position).with("length", line().length()));
        }
    }

    /** Ends the trip at once, whatever its stage. */
    void abandon(Ending why) {
        if (stage == Stage.MOVING) {
            passage.abandon(why);
        } else {
            end(why);
        }
    }

    private void end(Ending ending) {
        if (stage == Stage.ENDED) {
            return;
        }
        Verdict verdict = ending.verdict();
        Landing landing = stage == Stage.MOVING && verdict.outcome() == Result.ARRIVED ? offer.landing() : null;
        stage = Stage.ENDED;
        warmup.stop();
        line().leave(this);
        trips.finished(this);
        account.ended(verdict, landing, latencyMs());
        closeRequest(verdict);
        trips.tell(caller, guest, name, ending, landing);
    }

    private void closeRequest(Verdict verdict) {
        Offer last = offer;
        offer = null;
        if (last != null) {
            last.close();
        }
        if (id != null) {
            Block spot = last != null && verdict.outcome() == Result.ARRIVED ? last.spot() : null;
            trips.closed(origin(), new Outcome(id, who(), plan.region().name(), plan.world(), verdict.outcome(),
                    verdict.reason(), verdict.detail(), spot, latencyMs(), last == null ? null : last.cost()));
            id = null;
        }
    }

    private boolean reachable() {
        return plan.isReachable(parts.link());
    }

    private boolean mayWait() {
        return (caller instanceof Caller.Self || caller instanceof Caller.Occasion) && lineLimit() > 0;
    }

    private int lineLimit() {
        return parts.directory().settings().map(Configure::line).orElse(0);
    }

    private Line line() {
        return trips.line(plan.region().name());
    }

    private double latencyMs() {
        return Math.max(0, (parts.host().loop().nanos() - startedNanos) / 1e6 - warmup.length());
    }

    private long now() {
        return parts.host().loop().now();
    }

    private Who who() {
        return Who.of(player, name);
    }

    UUID player() {
        return player;
    }

    /** Returns null while the player is expected from another server. */
    Guest guest() {
        return guest;
    }

    Origin origin() {
        return caller.origin();
    }
}
