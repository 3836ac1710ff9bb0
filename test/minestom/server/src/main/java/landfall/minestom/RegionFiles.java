package landfall.minestom;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.kyori.adventure.key.Key;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.tag.Tag;

/** Adds two things to Minestom's loader: it knows the game's unfinished chunks, and can look without generating. */
final class RegionFiles implements ChunkLoader {
    /** The game's spelling. Minestom reads and writes "status". */
    private static final Tag<String> STATUS = Tag.String("Status").defaultValue("minecraft:full");

    private final AnvilLoader anvil;
    private final Map<Long, Chunk> readAhead = new ConcurrentHashMap<>();

    RegionFiles(Path world, Key dimension) {
        anvil = new AnvilLoader(world, dimension);
    }

    /** Loads a chunk into the instance and returns it, or returns null if the files have no finished one. It blocks. */
    Chunk loadIfFinished(Instance instance, int x, int z) {
        Chunk read = read(instance, x, z);
        if (read == null) {
            return null;
        }
        long index = CoordConversion.chunkIndex(x, z);
        readAhead.put(index, read);
        try {
            return instance.loadChunk(x, z).join();
        } finally {
            readAhead.remove(index, read);
        }
    }

    @Override
    public Chunk loadChunk(Instance instance, int x, int z) {
        Chunk read = readAhead.remove(CoordConversion.chunkIndex(x, z));
        return read != null ? read : read(instance, x, z);
    }

    private Chunk read(Instance instance, int x, int z) {
        Chunk chunk = anvil.loadChunk(instance, x, z);
        return chunk != null && chunk.getTag(STATUS).equals("minecraft:full") ? chunk : null;
    }

    @Override
    public void saveChunk(Chunk chunk) {
        anvil.saveChunk(chunk);
    }

    @Override
    public boolean supportsParallelLoading() {
        return true;
    }
}
