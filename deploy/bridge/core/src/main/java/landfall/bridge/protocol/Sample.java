package landfall.bridge.protocol;

import java.util.List;

/** The blocks and biomes of a live chunk between two heights. */
public record Sample(int minY, int height, Grid blocks, Grid biomes, long inhabitedTicks) {

    /** A run-length coded sequence of names. The runs are in base64. */
    public record Grid(List<String> palette, String runs) {
    }
}
