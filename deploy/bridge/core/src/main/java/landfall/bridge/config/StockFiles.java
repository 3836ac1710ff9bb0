package landfall.bridge.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.logging.Logger;

/** The files that ship inside the jar, for operators to edit. */
public final class StockFiles {
    private StockFiles() {
    }

    public static byte[] read(String name) {
        try (InputStream in = StockFiles.class.getResourceAsStream("/landfall/bridge/" + name)) {
            return Objects.requireNonNull(in, name + " is missing from the jar").readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a stock file into the plugin's folder, unless it is there. */
    public static void install(Path folder, String name, Logger log) {
        Path file = folder.resolve(name);
        try {
            if (Files.notExists(file)) {
                Files.createDirectories(file.getParent());
                Files.write(file, read(name));
            }
        } catch (IOException e) {
            log.warning("Cannot write " + file + ": " + e);
        }
    }
}
