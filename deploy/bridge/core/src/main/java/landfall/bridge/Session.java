package landfall.bridge;

import landfall.bridge.chunks.Terrain;
import landfall.bridge.command.StaffCommands;
import landfall.bridge.link.Greeter;
import landfall.bridge.link.Link;
import landfall.bridge.link.Vitals;
import landfall.bridge.loop.Loop;
import landfall.bridge.protocol.Command;
import landfall.bridge.protocol.Command.Announce;
import landfall.bridge.protocol.Command.BiomeLookup;
import landfall.bridge.protocol.Command.ChunkRequest;
import landfall.bridge.protocol.Command.Configure;
import landfall.bridge.protocol.Command.End;
import landfall.bridge.protocol.Command.Move;
import landfall.bridge.protocol.Command.Refuse;
import landfall.bridge.protocol.Command.Release;
import landfall.bridge.protocol.Command.Renew;
import landfall.bridge.protocol.Command.Reply;
import landfall.bridge.protocol.Command.Routed;
import landfall.bridge.protocol.Command.Teleport;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Protocol;
import landfall.bridge.protocol.Region;
import landfall.bridge.protocol.Report.Heartbeat;
import landfall.bridge.teleport.Desk;
import landfall.bridge.teleport.Newcomers;
import landfall.bridge.teleport.Parts;
import landfall.bridge.teleport.Trips;

/** One boot's conversation with the workers: where each command goes, and what is sent by the clock. */
final class Session implements Link.Receiver {
    private static final long PULSE_MS = 50;
    private static final long RESIDENTS_EVERY_MS = 250;

    private final Parts parts;
    private final Terrain terrain;
    private final Trips trips;
    private final Desk desk;
    private final Newcomers newcomers;
    private final StaffCommands staff;
    private final Greeter greeter;

    Session(Parts parts, Trips trips, Desk desk, Newcomers newcomers, StaffCommands staff) {
        this.parts = parts;
        this.terrain = parts.terrain();
        this.trips = trips;
        this.desk = desk;
        this.newcomers = newcomers;
        this.staff = staff;
        this.greeter = new Greeter(parts.host(), parts.link());
    }

    void open() {
        Loop loop = parts.host().loop();
        Runnable describe = () -> greeter.refresh(() -> heartbeat(false));
        loop.post(describe);
        loop.every(Protocol.HEARTBEAT_EVERY, describe);
        loop.every(Protocol.HEARTBEAT_EVERY, () -> heartbeat(false));
        loop.every(PULSE_MS, trips::pulse);
        loop.every(PULSE_MS, newcomers::pulse);
        loop.every(RESIDENTS_EVERY_MS, () -> {
            terrain.residents().flush();
            terrain.reservations().expire();
        });
        loop.every(Protocol.REPEAT_EVERY, () -> {
            trips.reassure();
            parts.histories().pulse();
            parts.answers().forgetOld();
            terrain.budget().forgetOld();
        });
        parts.link().open(this);
    }

    @Override
    public void connected() {
        greeter.greet();
        heartbeat(false);
        // Changes were lost while there was no connection.
        parts.host().platform().worlds().forEach(world -> newOwner(world.key()));
    }

    @Override
    public void newOwner(String world) {
        terrain.residents().resend(world);
        trips.newOwner(world);
    }

    @Override
    public void command(Head head, Command command) {
        switch (command) {
            case Announce announce -> greeter.greet();
            case Configure settings -> configure(settings);
            case Renew renew -> renew(head.world(), renew);
            case Release release -> terrain.reservations().release(head.world(), release.reservations());
            case ChunkRequest request -> terrain.service().load(head, request);
            case BiomeLookup lookup -> terrain.service().lookUp(head, lookup);
            case Move move -> trips.move(head, move);
            case End end -> trips.end(end);
            case Teleport teleport -> desk.commanded(head, teleport);
            case Routed routed -> trips.routed(routed);
            case Command.History history -> parts.histories().answered(history);
            case Reply reply -> staff.replied(head, reply);
            case Refuse refuse -> parts.link().refused(refuse);
        }
    }

    private void configure(Configure settings) {
        if (parts.directory().settings().isEmpty()) {
            parts.host().log().info("Paired as " + parts.link().server() + ", with the regions "
                    + settings.regions().stream().map(Region::name).toList() + ".");
        }
        parts.directory().apply(settings);
        terrain.service().limitGenerations(settings.maxGenerations());
    }

    private void renew(String world, Renew renew) {
        terrain.reservations().renew(world, renew.reservations());
        if (parts.link().served(world)) {
            parts.directory().setReady(world, renew.ready());
        }
        if (renew.resync()) {
            newOwner(world);
        }
    }

    private void heartbeat(boolean stopping) {
        if (greeter.revision() > 0) {
            String settings = parts.directory().settings().map(Configure::revision).orElse(null);
            parts.link().send(new Heartbeat(greeter.revision(), settings, Vitals.tick(parts.host()), Vitals.heap(),
                    parts.guests().count(), trips.waiting(), terrain.service().generations(),
                    terrain.reservations().list(), stopping));
        }
    }

    void close() {
        trips.abandonAll();
        desk.abandonVisits();
        terrain.reservations().closeAll();
        heartbeat(true);
    }
}
