package landfall.bridge.platform;

/** Where a player's feet are, and which way they face. The world is a namespaced key. */
public record Position(String world, double x, double y, double z, float yaw, float pitch) {
}
