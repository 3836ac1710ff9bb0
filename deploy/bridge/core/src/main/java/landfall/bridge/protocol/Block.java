package landfall.bridge.protocol;

/** The position of one block. */
public record Block(int x, int y, int z) {
    public Chunk chunk() {
        return new Chunk(x >> 4, z >> 4);
    }
}
