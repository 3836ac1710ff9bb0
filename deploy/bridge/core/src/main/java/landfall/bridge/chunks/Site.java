package landfall.bridge.chunks;

import landfall.bridge.protocol.Chunk;

/** A chunk of a particular world. */
public record Site(String world, Chunk chunk) {
}
