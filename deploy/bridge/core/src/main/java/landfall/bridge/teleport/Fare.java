package landfall.bridge.teleport;

import java.util.Optional;
import java.util.UUID;
import landfall.bridge.platform.Player;
import landfall.bridge.players.History;
import landfall.bridge.players.Perks;
import landfall.bridge.protocol.Reasons;
import landfall.bridge.protocol.Region;
import landfall.bridge.text.Text;

/** What one trip costs its player, in money and in cooldown. */
final class Fare {
    private final Parts parts;
    private final Caller caller;
    private final UUID player;
    private final Plan plan;
    private final boolean counts;
    private boolean freeUse;

    Fare(Parts parts, Caller caller, UUID player, Plan plan) {
        this.parts = parts;
        this.caller = caller;
        this.player = player;
        this.plan = plan;
        this.counts = caller instanceof Caller.Self || caller.origin() != null && !plan.query().waived();
    }

    /** Says whether the player asked for the trip, here or on another server, so that the terms apply. */
    boolean counts() {
        return counts;
    }

    boolean needsHistory() {
        return counts && (parts.directory().freeUses() > 0
                || caller instanceof Caller.Self self && self.perks().cooldown(plan.region()) > 0);
    }

    /** Settles whether this is a free use, and returns why the player may not go, if they may not. */
    Optional<Ending> assess() {
        History history = parts.histories().of(player);
        freeUse = counts && history.isFree(parts.directory().freeUses());
        if (freeUse || !(caller instanceof Caller.Self self)) {
            return Optional.empty();
        }
        Region region = plan.region();
        long wait = history.remaining(region.name(), self.perks().cooldown(region), parts.host().loop().now());
        if (wait > 0) {
            return Optional.of(Ending.failed(Reasons.COOLDOWN, Math.ceilDiv(wait, 1000) + " s were left",
                    Text.of("msgCooldown").with("time", Text.time(wait))));
        }
        return self.canPay() ? Optional.empty() : Optional.of(Ending.cannotPay(parts.till(), plan.price(self.perks())));
    }

    /** The player's thread. The permissions of a player from another server can be read no sooner. */
    double price(Player payer) {
        if (!counts || freeUse) {
            return 0;
        }
        return plan.price(caller instanceof Caller.Self self ? self.perks() : Perks.of(payer));
    }

    /** Counts the use, which starts the cooldown. */
    void arrived() {
        if (counts) {
            parts.histories().arrived(parts.link().newId(), player, plan.region().name(), freeUse);
        }
    }
}
