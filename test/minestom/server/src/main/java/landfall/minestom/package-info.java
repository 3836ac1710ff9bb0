/**
 * A small Minestom server on the bridge core, with levers for tests to pull.
 *
 * <p>Minestom runs scheduled tasks on one thread, and then has another tick the players while the first waits. The two
 * never run together, so "the tick" here means either, and is the chunk's, the player's and the global thread at once.
 */
package landfall.minestom;
