package landfall.bridge.protocol;

/** The part that every command has. */
public record Head(String id, String boot, long sentAtMs, long ttlMs, String world, Fence fence) {
    public Head {
        Fields.name("id", id);
        Fields.name("boot", boot);
        Fields.millis("sentAtMs", sentAtMs);
        Fields.millis("ttlMs", ttlMs);
        world = Fields.optionalName("world", world);
        fence = fence == null ? Fence.NONE : fence;
    }

    /** Returns the last moment of the bridge's uptime at which the command counts. */
    public long expiry() {
        return sentAtMs + ttlMs;
    }
}
