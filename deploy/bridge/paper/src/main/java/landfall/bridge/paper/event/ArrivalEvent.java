package landfall.bridge.paper.event;

import landfall.bridge.api.Landing;
import org.bukkit.Location;
import org.bukkit.entity.Player;
import org.bukkit.event.HandlerList;
import org.bukkit.event.player.PlayerEvent;

/** A player has arrived. It fires once, on the player's thread. Folia fires no teleport event of its own. */
public final class ArrivalEvent extends PlayerEvent {
    private static final HandlerList HANDLERS = new HandlerList();

    private final Landing landing;
    private final Location location;

    /** Called by Landfall. */
    public ArrivalEvent(Player player, Landing landing, Location location) {
        super(player);
        this.landing = landing;
        this.location = location;
    }

    /** Returns the region and biome that the player landed in. */
    public Landing getLanding() {
        return landing;
    }

    /** Returns a copy of where the player's feet were put. */
    public Location getLocation() {
        return location.clone();
    }

    @Override
    public HandlerList getHandlers() {
        return HANDLERS;
    }

    /** Called by the server. */
    public static HandlerList getHandlerList() {
        return HANDLERS;
    }
}
