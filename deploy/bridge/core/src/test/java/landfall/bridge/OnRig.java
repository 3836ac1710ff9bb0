package landfall.bridge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a bridge with plain terms and one player, and checks afterwards that nothing leaked. */
abstract class OnRig {
    @TempDir
    Path folder;
    Rig rig;
    FakeServer server;
    FakePlayer alex;

    @BeforeEach
    void start() {
        rig = new Rig(folder).configure("");
        server = rig.server;
        alex = rig.join("Alex");
    }

    @AfterEach
    void nothingIsLeft() {
        rig.assertQuiet();
    }

    static void assertContains(String part, String text) {
        assertTrue(text.contains(part), () -> "expected \"" + part + "\" in \"" + text + "\"");
    }
}
