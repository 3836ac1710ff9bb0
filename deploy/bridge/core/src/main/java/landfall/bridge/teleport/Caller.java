package landfall.bridge.teleport;

import java.util.concurrent.CompletableFuture;
import landfall.bridge.api.TeleportResult;
import landfall.bridge.platform.Position;
import landfall.bridge.platform.Sender;
import landfall.bridge.players.Perks;
import landfall.bridge.protocol.Origin;
import landfall.bridge.protocol.Who;

/** Who wants a teleport. That decides whose terms apply, and who hears the result. */
public sealed interface Caller {

    /** Returns the request on another server that this one serves, or null. */
    default Origin origin() {
        return null;
    }

    /** The player typed /rtp. These facts were read on their thread at that moment. */
    record Self(Perks perks, Position start, boolean canPay) implements Caller {
    }

    /** The player joined for the first time, or respawned. */
    record Occasion() implements Caller {
    }

    record Staff(Sender sender) implements Caller {
    }

    record Plugin(CompletableFuture<TeleportResult> result) implements Caller {
    }

    /** A worker, which has named the request. With an origin, the player is still on another server. */
    record Worker(String id, Who player, Origin origin) implements Caller {
    }
}
