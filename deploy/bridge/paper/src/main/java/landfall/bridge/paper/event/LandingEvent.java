package landfall.bridge.paper.event;

import landfall.bridge.api.Landing;
import org.bukkit.Location;
import org.bukkit.event.Cancellable;
import org.bukkit.event.Event;
import org.bukkit.event.HandlerList;

/**
 * A player is about to be sent to a spot. Cancel it, and Landfall looks for another.
 *
 * <p>It fires on the thread that owns the spot, whose chunk is loaded. The player may belong to another thread, or
 * still be on another server, and so is given by id. It can fire more than once for one spot, and no move need follow.
 */
public final class LandingEvent extends Event implements Cancellable {
    private static final HandlerList HANDLERS = new HandlerList();

    private final Landing landing;
    private final Location location;
    private boolean cancelled;

    /** Called by Landfall. */
    public LandingEvent(Landing landing, Location location) {
        this.landing = landing;
        this.location = location;
    }

    /** Returns who is landing, and in what region and biome. */
    public Landing getLanding() {
        return landing;
    }

    /** Returns a copy of where the player's feet will be. */
    public Location getLocation() {
        return location.clone();
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void setCancelled(boolean cancel) {
        cancelled = cancel;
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
