package landfall.bridge;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import landfall.bridge.api.Landfall;
import landfall.bridge.chunks.Site;
import landfall.bridge.chunks.Terrain;
import landfall.bridge.command.Completer;
import landfall.bridge.command.Placeholders;
import landfall.bridge.command.RtpCommand;
import landfall.bridge.command.StaffCommands;
import landfall.bridge.config.Config;
import landfall.bridge.config.ConfigException;
import landfall.bridge.link.Answers;
import landfall.bridge.link.Link;
import landfall.bridge.loop.Guard;
import landfall.bridge.loop.Host;
import landfall.bridge.platform.Player;
import landfall.bridge.platform.Sender;
import landfall.bridge.players.Guest;
import landfall.bridge.players.Guests;
import landfall.bridge.players.Histories;
import landfall.bridge.players.Till;
import landfall.bridge.protocol.Chunk;
import landfall.bridge.protocol.Command.Configure;
import landfall.bridge.protocol.Verdict;
import landfall.bridge.teleport.Desk;
import landfall.bridge.teleport.Directory;
import landfall.bridge.teleport.Ending;
import landfall.bridge.teleport.Journal;
import landfall.bridge.teleport.Newcomers;
import landfall.bridge.teleport.Parts;
import landfall.bridge.teleport.Trips;
import landfall.bridge.text.Languages;

/** The bridge's parts, wired together, behind the guard that keeps their faults from the server. */
final class Core implements Bridge {
    private final Host host;
    private final Guard guard;
    private final Path folder;
    private final Config started;
    private final Runnable release;
    private final Parts parts;
    private final Trips trips;
    private final Desk desk;
    private final Newcomers newcomers;
    private final RtpCommand command;
    private final Completer completer;
    private final Placeholders placeholders;
    private final Session session;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** The host's loop must not be running yet. Release runs last when the bridge closes. */
    Core(Host host, Link link, Path folder, Config config, Runnable release) {
        this.host = host;
        this.guard = host.guard();
        this.folder = folder;
        this.started = config;
        this.release = release;
        Answers answers = new Answers(host.loop(), link);
        parts = new Parts(host, link, answers, Terrain.create(host, link, answers, config.syncAllottedTime()),
                new Languages(folder, guard), new Directory(host.platform()), new Guests(),
                new Histories(host, link, this::isHereOrExpected), new Till(host), new Journal(host.loop()));
        trips = new Trips(parts);
        desk = new Desk(parts, trips);
        newcomers = new Newcomers(parts, trips, desk);
        StaffCommands staff = new StaffCommands(parts, trips, this::reloadFiles);
        command = new RtpCommand(parts, trips, desk, staff);
        completer = new Completer(parts);
        placeholders = new Placeholders(parts, trips);
        parts.languages().load(config.language(), host.log()).forEach(host.log()::warning);
        session = new Session(parts, trips, desk, newcomers, staff);
        session.open();
    }

    private boolean isHereOrExpected(UUID player) {
        return parts.guests().find(player).isPresent() || trips.isTravelling(player);
    }

    private List<String> reloadFiles() {
        List<String> problems = new ArrayList<>();
        String language = started.language();
        try {
            Config config = Config.load(folder);
            language = config.language();
            parts.terrain().budget().allow(config.syncAllottedTime());
            if (!config.server().equals(started.server()) || !config.nats().equals(started.nats())) {
                problems.add("config.yml: the changes to server and nats apply when the server restarts");
            }
        } catch (ConfigException e) {
            problems.add(e.getMessage());
        }
        problems.addAll(parts.languages().load(language, host.log()));
        return problems;
    }

    @Override
    public void command(Sender sender, String... args) {
        if (closed.get()) {
            parts.languages().tell(sender, Ending.UNAVAILABLE.text());
        } else if (!guard.run("running /rtp", () -> command.run(sender, args))) {
            parts.languages().tell(sender, Ending.of(Verdict.failed("internal", "see the server's log")).text());
        }
    }

    @Override
    public List<String> complete(Sender sender, String... args) {
        return guard.get("completing /rtp", List.of(), () -> completer.complete(sender, args));
    }

    @Override
    public String placeholder(UUID player, String key) {
        return guard.get("filling a placeholder", null, () -> placeholders.value(player, key));
    }

    @Override
    public void playerJoined(Player player, boolean firstJoin) {
        guard.run("noting a join", () -> {
            Guest guest = new Guest(player);
            Optional<Guest> stale = parts.guests().add(guest);
            host.loop().post(() -> {
                stale.ifPresent(trips::quit);
                parts.histories().fetch(guest.id());
                if (!trips.joined(guest) && firstJoin) {
                    newcomers.joined(guest);
                }
            });
        });
    }

    @Override
    public void playerQuit(UUID player) {
        parts.guests().remove(player).ifPresent(guest -> host.loop().post(() -> trips.quit(guest)));
    }

    @Override
    public void playerRespawned(UUID player, boolean atBedOrAnchor) {
        if (!atBedOrAnchor) {
            parts.guests().find(player).ifPresent(guest -> desk.occasion(guest, Configure::respawn));
        }
    }

    @Override
    public void playerMoved(UUID player, String world, double x, double y, double z) {
        parts.guests().find(player).ifPresent(guest -> guest.moved(world, x, y, z));
    }

    @Override
    public void playerDamaged(UUID player) {
        parts.guests().find(player).ifPresent(Guest::damaged);
    }

    @Override
    public boolean isInvulnerable(UUID player) {
        return parts.guests().find(player).filter(guest -> guest.isInvulnerable(host.loop().now())).isPresent();
    }

    @Override
    public void chunkLoaded(String world, int chunkX, int chunkZ) {
        parts.terrain().residents().set(new Site(world, new Chunk(chunkX, chunkZ)), true);
    }

    @Override
    public void chunkUnloaded(String world, int chunkX, int chunkZ) {
        parts.terrain().residents().set(new Site(world, new Chunk(chunkX, chunkZ)), false);
    }

    @Override
    public Landfall api() {
        return desk;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            host.loop().stop(session::close);
            parts.till().refundAll();
            release.run();
        }
    }
}
