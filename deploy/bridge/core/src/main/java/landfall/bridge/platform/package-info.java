/**
 * What the bridge needs from a game server. Each method states its threading rule in these terms:
 *
 * <ul>
 *   <li><b>any thread</b>: it must be thread-safe and must not block; it hands work to a tick thread if need be;
 *   <li><b>the chunk's thread</b>, <b>the player's thread</b>: the tick thread that owns that chunk or player;
 *   <li><b>the global thread</b>: Folia's global region. On Paper all three are the main thread.
 * </ul>
 *
 * <p>Worlds, blocks and biomes are named by namespaced key. Any method may throw: the bridge catches it. No task or
 * callback that the bridge hands over ever throws.
 */
package landfall.bridge.platform;
