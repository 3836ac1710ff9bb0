package landfall.bridge.protocol;

/** A square of 32×32 chunks: the ground of one region file. */
public record Bin(int x, int z) {
}
