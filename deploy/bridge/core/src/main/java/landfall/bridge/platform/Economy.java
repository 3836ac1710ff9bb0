package landfall.bridge.platform;

import java.util.UUID;

/** Players' money. */
public interface Economy {
    /** Says whether a player could pay. The player's thread. */
    boolean has(UUID player, double amount);

    /** Takes the whole amount and returns true, or takes nothing. The player's thread, just before the move. */
    boolean withdraw(UUID player, double amount);

    /** Gives money back to a player who may have left, and says whether it could. The global thread, or at close. */
    boolean deposit(UUID player, double amount);

    /** Writes an amount as plain text. Any thread. */
    String format(double amount);
}
