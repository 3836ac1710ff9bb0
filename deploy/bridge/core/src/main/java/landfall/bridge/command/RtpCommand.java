package landfall.bridge.command;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import landfall.bridge.platform.Permission;
import landfall.bridge.platform.Player;
import landfall.bridge.platform.Position;
import landfall.bridge.platform.Sender;
import landfall.bridge.players.Guest;
import landfall.bridge.players.Perks;
import landfall.bridge.protocol.Query;
import landfall.bridge.protocol.Reasons;
import landfall.bridge.teleport.Caller;
import landfall.bridge.teleport.Desk;
import landfall.bridge.teleport.Ending;
import landfall.bridge.teleport.Journal;
import landfall.bridge.teleport.Parts;
import landfall.bridge.teleport.Plan;
import landfall.bridge.teleport.Refusal;
import landfall.bridge.teleport.Trips;
import landfall.bridge.text.Text;

/** Reads /rtp on the sender's thread, where permissions can be checked, and hands the rest to the bridge thread. */
public final class RtpCommand {
    private final Parts parts;
    private final Trips trips;
    private final Desk desk;
    private final StaffCommands staff;

    public RtpCommand(Parts parts, Trips trips, Desk desk, StaffCommands staff) {
        this.parts = parts;
        this.trips = trips;
        this.desk = desk;
        this.staff = staff;
    }

    public void run(Sender sender, String... args) {
        List<String> words = Stream.of(args).filter(word -> !word.isBlank()).toList();
        Optional<Subcommand> subcommand = words.stream().findFirst().flatMap(Subcommand::named);
        Optional<Guest> self = sender instanceof Player player ? parts.guests().find(player.id()) : Optional.empty();
        try {
            if (subcommand.isPresent()) {
                Access.demand(Access.to(sender, subcommand.get().permission()));
                run(sender, self, subcommand.get(), words.subList(1, words.size()));
            } else {
                teleport(sender, self, Arguments.parse(words, "region", "world", "biome", "player"));
            }
        } catch (Refusal refusal) {
            parts.languages().tell(sender, refusal.ending().text());
            if (subcommand.isEmpty() && self.isPresent()) {
                parts.host().loop().offer(
                        () -> parts.journal().write(self.get().name(), Journal.describe(refusal.ending().verdict())));
            }
        }
    }

    private void teleport(Sender sender, Optional<Guest> self, Arguments arguments) throws Refusal {
        Access.demand(Access.to(sender, Permission.USE));
        Query query = query(sender, arguments);
        Set<Guest> targets = new LinkedHashSet<>();
        for (String name : arguments.all("player")) {
            if (!self.map(guest -> guest.name().equalsIgnoreCase(name)).orElse(false)) {
                Access.demand(Access.to(sender, Permission.OTHER));
            }
            targets.add(parts.guests().named(name).orElseThrow(() -> new Refusal(
                    Ending.failed(Reasons.OFFLINE, name, Text.of("msgUnknownPlayer").with("name", name)))));
        }
        if (targets.isEmpty()) {
            targets.add(player(self));
        }
        if (!query.region().isEmpty() || !query.world().isEmpty()) {
            Access.demand(Access.toRegion(sender, parts.directory().plan(query, "").region()));
        }
        for (Guest target : targets) {
            if (self.isPresent() && self.get() == target) {
                teleportSelf(target, query);
            } else {
                desk.send(new Caller.Staff(sender), target, query);
            }
        }
    }

    private Query query(Sender sender, Arguments arguments) throws Refusal {
        List<String> regions = arguments.allOrBare("region");
        for (String name : regions) {
            Access.demand(Access.to(sender, Permission.REGION));
            Access.demand(Access.toRegion(sender, parts.directory().region(name)));
        }
        String world = Arguments.atMostOne(arguments.all("world"));
        if (!world.isEmpty()) {
            Access.demand(Access.to(sender, Permission.WORLD));
            Access.demand(Access.toWorld(sender, parts.directory().world(world)));
        }
        for (String biome : arguments.all("biome")) {
            Access.demand(Access.to(sender, Permission.BIOME));
            Access.demand(Access.toBiome(sender, parts.directory().biome(biome)));
        }
        String region = regions.isEmpty() ? "" : regions.get(ThreadLocalRandom.current().nextInt(regions.size()));
        // The console has every permission, and should not lose the queue by that.
        boolean unqueued = sender instanceof Player && Permission.UNQUEUED.heldBy(sender);
        return new Query(region, world, arguments.all("biome"), unqueued, false);
    }

    private void teleportSelf(Guest guest, Query query) throws Refusal {
        Position start = guest.player().position();
        Plan plan = parts.directory().plan(query, start.world());
        Access.demand(Access.toRegion(guest.player(), plan.region()));
        Perks perks = Perks.of(guest.player());
        // A lobby needs no economy: the server that the player lands on takes the price.
        boolean canPay = plan.routed() && parts.host().platform().economy().isEmpty()
                || parts.till().canPay(guest.id(), plan.price(perks));
        submit(() -> trips.open(new Caller.Self(perks, start, canPay), guest, plan));
    }

    private void run(Sender sender, Optional<Guest> self, Subcommand subcommand, List<String> words) throws Refusal {
        switch (subcommand) {
            case HELP -> help(sender);
            case BACK -> {
                Guest guest = player(self);
                submit(() -> desk.back(guest));
            }
            case WHY -> {
                String named = Arguments.atMostOne(Arguments.parse(words, "player").allOrBare("player"));
                String name = named.isEmpty() ? sender.name() : named;
                submit(() -> parts.languages().tell(sender, parts.journal().why(name)));
            }
            case INFO -> {
                String region = region(Arguments.parse(words, "region"));
                submit(() -> staff.info(sender, region));
            }
            case SCAN -> scan(sender, Arguments.parse(words, "region"));
            case RELOAD -> submit(() -> staff.reload(sender));
            case SELFTEST -> submit(() -> staff.selfTest(sender, self));
        }
    }

    private void scan(Sender sender, Arguments arguments) throws Refusal {
        String verb = Arguments.atMostOne(Subcommand.SCAN_VERBS.stream().filter(arguments::take).toList());
        boolean generate = arguments.take("generate");
        boolean confirm = arguments.take("confirm");
        String region = region(arguments);
        submit(() -> staff.control(sender, verb.isEmpty() ? "scan" : "scan-" + verb, region, generate, confirm));
    }

    private String region(Arguments arguments) throws Refusal {
        String name = Arguments.atMostOne(arguments.allOrBare("region"));
        return name.isEmpty() ? "" : parts.directory().region(name).name();
    }

    private void help(Sender sender) {
        parts.languages().tell(sender, Text.of("help.use"));
        if (Permission.OTHER.heldBy(sender)) {
            parts.languages().tell(sender, Text.of("help.other"));
        }
        for (Subcommand subcommand : Subcommand.values()) {
            if (subcommand != Subcommand.HELP && subcommand.permission().heldBy(sender)) {
                parts.languages().tell(sender, Text.of("help." + subcommand.word()));
            }
        }
    }

    private static Guest player(Optional<Guest> self) throws Refusal {
        return self.orElseThrow(() -> new Refusal(Ending.failed(Reasons.OFFLINE, "", Text.of("msgPlayersOnly"))));
    }

    private void submit(Runnable task) throws Refusal {
        if (!parts.host().loop().offer(task)) {
            throw new Refusal(Ending.BEHIND);
        }
    }
}
