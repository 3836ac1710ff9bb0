package landfall.bridge.chunks;

import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import landfall.bridge.protocol.Protocol;
import landfall.bridge.protocol.Sample;

/** Run-length codes a sequence of names. */
final class GridWriter {
    private final Map<String, Integer> palette = new LinkedHashMap<>();
    private final ByteArrayOutputStream runs = new ByteArrayOutputStream();
    private String current;
    private int length;

    void add(String name) {
        if (!name.equals(current)) {
            endRun();
            current = name;
        }
        length++;
    }

    Sample.Grid finish() {
        endRun();
        if (palette.size() > Protocol.MAX_PALETTE) {
            throw new IllegalStateException("the chunk has more than " + Protocol.MAX_PALETTE + " kinds of block");
        }
        return new Sample.Grid(List.copyOf(palette.keySet()), Base64.getEncoder().encodeToString(runs.toByteArray()));
    }

    private void endRun() {
        if (length > 0) {
            palette.putIfAbsent(current, palette.size());
            writeNumber(length);
            writeNumber(palette.get(current));
            length = 0;
        }
    }

    private void writeNumber(int number) {
        int rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            runs.write(rest | 0x80);
        }
        runs.write(rest);
    }
}
