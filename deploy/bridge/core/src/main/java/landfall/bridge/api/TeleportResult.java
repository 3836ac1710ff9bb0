package landfall.bridge.api;

import java.util.Optional;

/**
 * How a request ended.
 *
 * @param reason a short fixed word such as "no-safe-ground"; empty on arrival
 * @param detail plain text for people; may be empty
 * @param landing where the player arrived, if that was on this server
 */
public record TeleportResult(Status status, String reason, String detail, Optional<Landing> landing) {

    /** The ways in which a request ends. */
    public enum Status {
        ARRIVED,
        BUSY,
        FAILED,
        CANCELLED,
        /** The player arrived on another server. */
        TRANSFERRED
    }
}
