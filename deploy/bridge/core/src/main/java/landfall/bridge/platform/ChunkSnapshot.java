package landfall.bridge.platform;

/** A copy of a chunk, read by one thread off the tick. x and z run from 0 to 15; y is within the world's height. */
public interface ChunkSnapshot {
    /** Returns a block's state. It is called some ten thousand times, so cache the strings. */
    String block(int x, int y, int z);

    /** Returns the key of the biome at a block. */
    String biome(int x, int y, int z);

    /** Says whether the 16 layers from sectionY × 16, which may be negative, are all air. False is always safe. */
    boolean sectionEmpty(int sectionY);

    /** Returns how long players have spent near the chunk, or 0 if the server does not know. */
    long inhabitedTicks();
}
