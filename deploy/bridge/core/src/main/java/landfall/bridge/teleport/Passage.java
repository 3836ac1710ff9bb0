package landfall.bridge.teleport;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import landfall.bridge.api.Landing;
import landfall.bridge.platform.Player;
import landfall.bridge.platform.Position;
import landfall.bridge.players.Guest;
import landfall.bridge.players.Till;
import landfall.bridge.protocol.Reasons;
import landfall.bridge.protocol.Region;
import landfall.bridge.protocol.Verdict;
import landfall.bridge.text.Text;

/**
 * The move itself: the payment, the teleport and the welcome, in one visit to the player's thread. The server's answer
 * races the bridge's time limit, and whichever comes first decides the result. A teleport cannot be called off, so one
 * that the server finishes after the limit is still paid for.
 */
final class Passage {
    private final Parts parts;
    private final Guest guest;
    private final Landing landing;
    private final Welcome welcome;
    private final Fare fare;
    private final BiConsumer<Ending, Double> done;
    private final BiConsumer<Ending, Double> late;
    private final AtomicReference<Ending> ending = new AtomicReference<>();
    private volatile Till.Payment payment;

    /** Done gets the ending and the amount paid, on the bridge thread. So does late, if an arrival follows it. */
    Passage(Parts parts, Guest guest, Region region, Landing landing, Fare fare, BiConsumer<Ending, Double> done,
            BiConsumer<Ending, Double> late) {
        this.parts = parts;
        this.guest = guest;
        this.landing = landing;
        this.welcome = new Welcome(parts.host(), region, landing);
        this.fare = fare;
        this.done = done;
        this.late = late;
    }

    void start() {
        parts.host().onPlayer(guest.player(), "moving a player", () -> {
            if (!parts.host().guard().run("moving a player", this::payAndGo)) {
                fail(refused("the server threw an exception; see its log"));
            }
        }, () -> fail(Ending.of(Verdict.cancelled(Reasons.QUIT))));
    }

    private void payAndGo() {
        if (ending.get() != null) {
            return;
        }
        Player player = guest.player();
        Position from = player.position();
        double price = fare.price(player);
        Optional<Till.Payment> paid = parts.till().take(guest.id(), price);
        if (paid.isEmpty()) {
            fail(Ending.cannotPay(parts.till(), price));
            return;
        }
        payment = paid.get();
        if (ending.get() != null) {
            // The time limit passed while the economy was working, and saw no payment to refund.
            payment.refund();
            return;
        }
        Position to =
                new Position(landing.world(), landing.x() + 0.5, landing.y(), landing.z() + 0.5, from.yaw(),
                        from.pitch());
        player.teleport(to).whenComplete((moved, fault) -> parts.host().guard().run("ending a move", () -> {
            if (Boolean.TRUE.equals(moved)) {
                arrive(from);
            } else {
                fail(refused(fault == null ? "the server or a plugin refused the teleport" : fault.toString()));
            }
        }));
    }

    private void arrive(Position from) {
        Ending arrived = new Ending(Verdict.ARRIVED, new Text("msgArrived", welcome.values()));
        if (ending.compareAndSet(null, arrived)) {
            payment.keep();
            greet(from);
            parts.host().loop().post(() -> done.accept(arrived, payment.amount()));
        } else if (!parts.host().loop().isStopped()) {
            double paid = payment.reclaim();
            greet(from);
            parts.host().loop().post(() -> late.accept(arrived, paid));
        }
    }

    private void greet(Position from) {
        guest.back().set(from);
        welcome.give(guest);
    }

    /** Ends the move as a failure, unless it has ended. Any thread. */
    void fail(Ending why) {
        if (ending.compareAndSet(null, why)) {
            if (payment != null) {
                payment.refund();
            }
            parts.host().loop().post(() -> done.accept(why, 0.0));
        }
    }

    /** Ends the move now, and reports at once, as the bridge thread has stopped. */
    void abandon(Ending why) {
        fail(why);
        done.accept(ending.get(), ending.get() == why || payment == null ? 0 : payment.amount());
    }

    static Ending refused(String detail) {
        return Ending.of(Verdict.failed(Reasons.MOVE_REFUSED, detail));
    }
}
