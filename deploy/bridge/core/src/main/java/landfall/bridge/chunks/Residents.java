package landfall.bridge.chunks;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import landfall.bridge.link.Link;
import landfall.bridge.protocol.Bin;
import landfall.bridge.protocol.Report.Resident;
import landfall.bridge.protocol.Report.ResidentBin;

/** Tells the workers which chunks are in memory, as a bitmap for each bin that has changed. */
public final class Residents {
    private static final int BINS_A_MESSAGE = 2048;
    private static final int BITMAP_BYTES = 128;

    private final Link link;
    /** A bitmap is read and written only inside the map's compute methods. */
    private final Map<Key, BitSet> bins = new ConcurrentHashMap<>();
    private final Set<Key> changed = ConcurrentHashMap.newKeySet();

    private record Key(String world, Bin bin) {
    }

    public Residents(Link link) {
        this.link = link;
    }

    /** Any thread. */
    public void set(Site site, boolean resident) {
        Key key = new Key(site.world(), site.chunk().bin());
        bins.compute(key, (k, known) -> {
            BitSet bits = known == null ? new BitSet(8 * BITMAP_BYTES) : known;
            bits.set(site.chunk().slot(), resident);
            return bits.isEmpty() ? null : bits;
        });
        changed.add(key);
    }

    public boolean has(Site site) {
        return BitSet.valueOf(bitmap(new Key(site.world(), site.chunk().bin()))).get(site.chunk().slot());
    }

    /** Sends the bins that have changed. */
    public void flush() {
        Map<String, List<Key>> byWorld = new TreeMap<>();
        for (Key key : changed) {
            changed.remove(key);
            byWorld.computeIfAbsent(key.world(), world -> new ArrayList<>()).add(key);
        }
        byWorld.forEach((world, keys) -> send(world, keys, false));
    }

    /** Sends all of a world, in place of what its owner knew. */
    public void resend(String world) {
        send(world, bins.keySet().stream().filter(key -> key.world().equals(world)).toList(), true);
    }

    private void send(String world, List<Key> keys, boolean reset) {
        int from = 0;
        do {
            List<ResidentBin> part = keys.stream().skip(from).limit(BINS_A_MESSAGE)
                    .map(key -> new ResidentBin(key.bin(), Base64.getEncoder().encodeToString(bitmap(key))))
                    .toList();
            link.send(new Resident(world, reset && from == 0, part));
            from += BINS_A_MESSAGE;
        } while (from < keys.size());
    }

    private byte[] bitmap(Key key) {
        ByteBuffer bytes = ByteBuffer.allocate(BITMAP_BYTES);
        bins.computeIfPresent(key, (k, bits) -> {
            bytes.put(bits.toByteArray());
            return bits;
        });
        return bytes.array();
    }
}
