package landfall.bridge.platform;

/** Hears how a chunk load ended. */
public interface ChunkCallback {
    /** The chunk is finished and in memory. Call this on the chunk's thread, while the load still holds it. */
    void loaded(LiveChunk chunk);

    /** The chunk is not generated, and generating was not allowed. Any thread. */
    void unfinished();

    /** The server could not load it. Any thread. */
    void failed(Throwable cause);
}
