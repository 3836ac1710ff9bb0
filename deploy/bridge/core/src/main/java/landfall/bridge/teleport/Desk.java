package landfall.bridge.teleport;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import landfall.bridge.api.Destination;
import landfall.bridge.api.Landfall;
import landfall.bridge.api.TeleportResult;
import landfall.bridge.chunks.Site;
import landfall.bridge.platform.Player;
import landfall.bridge.platform.Position;
import landfall.bridge.players.Guest;
import landfall.bridge.protocol.Chunk;
import landfall.bridge.protocol.Command.Configure;
import landfall.bridge.protocol.Command.Teleport;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Query;
import landfall.bridge.protocol.Reasons;
import landfall.bridge.protocol.Verdict;
import landfall.bridge.protocol.Who;
import landfall.bridge.text.Text;

/** Opens the requests that someone other than the player asks for. */
public final class Desk implements Landfall {
    private final Parts parts;
    private final Trips trips;
    /** The workers' requests that are waiting to learn which world their player is in. */
    private final Set<String> locating = new HashSet<>();
    /** How to give up each of the other requests that wait so. A stopping server drops their tasks with no word. */
    private final Set<Runnable> visits = ConcurrentHashMap.newKeySet();

    public Desk(Parts parts, Trips trips) {
        this.parts = parts;
        this.trips = trips;
    }

    @Override
    public CompletableFuture<TeleportResult> teleport(UUID player, Destination destination) {
        Caller.Plugin caller = new Caller.Plugin(new CompletableFuture<>());
        Optional<Guest> guest = parts.guests().find(player);
        try {
            Query query = new Query(destination.region(), destination.world(), destination.biomes(), false, false);
            guest.ifPresentOrElse(here -> send(caller, here, query),
                    () -> trips.tell(caller, null, "", Ending.OFFLINE, null));
        } catch (IllegalArgumentException e) {
            trips.tell(caller, null, "", Ending.of(Verdict.failed(Reasons.UNKNOWN_REGION, e.getMessage())), null);
        }
        return caller.result();
    }

    @Override
    public boolean isReserved(String world, int chunkX, int chunkZ) {
        return parts.terrain().reservations().isReserved(new Site(world, new Chunk(chunkX, chunkZ)));
    }

    /** Teleports a player on no terms. Any thread. */
    public void send(Caller caller, Guest guest, Query query) {
        Runnable giveUp = () -> trips.tell(caller, guest, guest.name(), Ending.UNAVAILABLE, null);
        visits.add(giveUp);
        locate(guest, query, standing -> {
            if (visits.remove(giveUp) && !parts.host().loop().offer(() -> open(caller, guest, query, standing))) {
                giveUp.run();
            }
        });
    }

    /** Answers the callers whose requests have not yet opened. */
    public void abandonVisits() {
        for (Runnable giveUp : visits) {
            if (visits.remove(giveUp)) {
                giveUp.run();
            }
        }
    }

    /** Teleports a player to the region that the settings name for an occasion, if they name one. Any thread. */
    public void occasion(Guest guest, Function<Configure, String> region) {
        parts.directory().settings().map(region).filter(name -> !name.isEmpty())
                .ifPresent(name -> send(new Caller.Occasion(), guest, new Query(name, "", List.of(), false, false)));
    }

    /** Opens a request for a worker. */
    public void commanded(Head head, Teleport command) {
        if (locating.contains(head.id()) || trips.isCopy(head.id(), command.origin())) {
            return;
        }
        Who who = command.player();
        Caller.Worker caller = new Caller.Worker(head.id(), who, command.origin());
        Optional<Guest> guest =
                who.id().isEmpty() ? parts.guests().named(who.name()) : who.uuid().flatMap(parts.guests()::find);
        if (command.origin() != null && who.uuid().isPresent()) {
            expect(caller, command.query());
        } else if (command.origin() != null || guest.isEmpty()) {
            trips.refuse(caller, null, who.name(), Ending.OFFLINE);
        } else {
            locating.add(head.id());
            locate(guest.get(), command.query(), standing -> parts.host().loop().post(() -> {
                locating.remove(head.id());
                open(caller, guest.get(), command.query(), standing);
            }));
        }
    }

    private void expect(Caller.Worker caller, Query query) {
        try {
            Plan plan = parts.directory().plan(query, "");
            if (plan.region().world().isEmpty()) {
                throw new Refusal(Ending.of(Verdict.failed(Reasons.UNKNOWN_REGION, "the server does not have it")));
            }
            trips.expect(caller, caller.player().uuid().orElseThrow(), plan);
        } catch (Refusal refusal) {
            trips.refuse(caller, null, caller.player().name(), refusal.ending());
        }
    }

    /** Visits the player's thread only if the query leaves the region to the world that they are in. */
    private void locate(Guest guest, Query query, Consumer<String> standing) {
        if (!query.region().isEmpty() || !query.world().isEmpty()) {
            standing.accept("");
            return;
        }
        String doing = "finding a player";
        parts.host().onPlayer(guest.player(), doing,
                () -> standing.accept(parts.host().guard().get(doing, "", () -> guest.player().position().world())),
                () -> standing.accept(null));
    }

    /** Standing is null if the player has gone. */
    private void open(Caller caller, Guest guest, Query query, String standing) {
        try {
            if (standing == null) {
                throw new Refusal(Ending.OFFLINE);
            }
            trips.open(caller, guest, parts.directory().plan(query, standing));
        } catch (Refusal refusal) {
            trips.refuse(caller, guest, guest.name(), refusal.ending());
        }
    }

    /** Returns a player to where their last teleport began, once. */
    public void back(Guest guest) {
        Player player = guest.player();
        if (trips.isTravelling(guest.id())) {
            parts.languages().tell(player, Ending.IN_PROGRESS.text());
            return;
        }
        Position to = guest.back().getAndSet(null);
        if (to == null) {
            parts.languages().tell(player, Text.of("msgNoBack"));
            return;
        }
        String doing = "moving a player back";
        parts.host().onPlayer(player, doing, () -> parts.host().guard()
                .get(doing, CompletableFuture.completedStage(false), () -> player.teleport(to))
                .whenComplete((moved, fault) -> {
                    boolean arrived = Boolean.TRUE.equals(moved);
                    if (!arrived) {
                        guest.back().compareAndSet(null, to);
                    }
                    parts.languages().tell(player, arrived ? Text.of("msgBack") : Passage.refused("").text());
                }), () -> { });
    }
}
