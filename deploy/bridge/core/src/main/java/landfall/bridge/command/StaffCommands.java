package landfall.bridge.command;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import landfall.bridge.Bridge;
import landfall.bridge.chunks.Terrain;
import landfall.bridge.link.Link;
import landfall.bridge.platform.Sender;
import landfall.bridge.players.Guest;
import landfall.bridge.protocol.Command.Reply;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Report.Control;
import landfall.bridge.teleport.Parts;
import landfall.bridge.teleport.Trips;
import landfall.bridge.text.Text;

/** Info, scan, reload and selftest: the bridge's own part of each, and the workers' replies. */
public final class StaffCommands {
    private static final int MAX_PENDING = 64;
    private static final long FIRST_REPLY_MS = 2_000;
    /** Several workers may reply, and a scan's estimate takes a while. */
    private static final long LAST_REPLY_MS = 30_000;

    private final Parts parts;
    private final Trips trips;
    private final Supplier<List<String>> reloadFiles;
    private final Map<String, Pending> pending = new HashMap<>();
    private boolean reloading;
    private boolean testing;

    private record Pending(Sender sender, Set<String> replies) {
    }

    /** ReloadFiles blocks, and returns what is wrong with the files. */
    public StaffCommands(Parts parts, Trips trips, Supplier<List<String>> reloadFiles) {
        this.parts = parts;
        this.trips = trips;
        this.reloadFiles = reloadFiles;
    }

    void info(Sender sender, String region) {
        Link link = parts.link();
        Terrain terrain = parts.terrain();
        report(sender, true, "Landfall " + Bridge.VERSION + " on " + parts.host().platform().description()
                + ", as server " + link.server());
        report(sender, true, String.format(Locale.ROOT,
                "%d waiting, %d loading, %d generating, %d reserved, %d tickets, %d unreadable messages",
                trips.waiting(), terrain.loader().inFlight(), terrain.service().generations().size(),
                terrain.reservations().list().size(), terrain.tickets().count(), link.malformed()));
        if (!link.refusal().isEmpty()) {
            report(sender, false, link.refusal());
        }
        parts.directory().regions().stream()
                .filter(known -> !known.world().isEmpty() && !link.served(known.world()))
                .forEach(known -> report(sender, false, known.name() + ": no worker is serving " + known.world()));
        control(sender, "info", region, false, false);
    }

    void reload(Sender sender) {
        if (reloading) {
            parts.languages().tell(sender, Text.of("msgBusy"));
            return;
        }
        reloading = true;
        parts.host().offTick("reloading", List.of("reloading failed; see the server's log"), reloadFiles, problems -> {
            reloading = false;
            problems.forEach(problem -> report(sender, false, problem));
            if (problems.isEmpty()) {
                parts.languages().tell(sender, Text.of("msgReloaded"));
            }
            control(sender, "reload", "", false, false);
        });
    }

    void selfTest(Sender sender, Optional<Guest> self) {
        if (testing || self.isPresent() && trips.isTravelling(self.get().id())) {
            parts.languages().tell(sender, Text.of("msgBusy"));
            return;
        }
        testing = true;
        new SelfTest(parts, sender, new Probes(parts, self).all(), () -> testing = false).next();
    }

    void control(Sender sender, String verb, String region, boolean generate, boolean confirm) {
        if (pending.size() >= MAX_PENDING) {
            pending.values().removeIf(old -> !old.replies().isEmpty());
        }
        if (pending.size() >= MAX_PENDING) {
            parts.languages().tell(sender, Text.of("msgBusy"));
            return;
        }
        String id = parts.link().newId();
        Pending asked = new Pending(sender, new HashSet<>());
        pending.put(id, asked);
        parts.link().send(new Control(id, verb, region, generate, confirm));
        parts.host().loop().after(FIRST_REPLY_MS, () -> {
            if (asked.replies().isEmpty()) {
                parts.languages().tell(sender, Text.of("msgNoReply"));
            }
        });
        parts.host().loop().after(LAST_REPLY_MS, () -> pending.remove(id));
    }

    public void replied(Head head, Reply reply) {
        Pending asked = pending.get(reply.answers());
        if (asked != null && asked.replies().add(head.id())) {
            reply.lines().forEach(line -> report(asked.sender(), reply.ok(), line));
        }
    }

    private void report(Sender sender, boolean ok, String line) {
        parts.languages().tell(sender, Text.report(ok, line));
    }
}
