/**
 * The bridge: the part of Landfall that runs inside a game server. An adapter implements
 * {@link landfall.bridge.platform.Platform}, starts a {@link landfall.bridge.Bridge} and passes its server's events
 * on. Other plugins use {@link landfall.bridge.api}. The remaining packages are internal.
 */
package landfall.bridge;
