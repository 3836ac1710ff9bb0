package landfall.minestom;

import java.util.ArrayList;
import java.util.List;

/** Holds tasks back while it is shut, so that a test can stop a teleport at a known stage. Used on the tick. */
final class Gate {
    private final List<Runnable> held = new ArrayList<>();
    private boolean shut;

    void pass(Runnable task) {
        if (shut) {
            held.add(task);
        } else {
            task.run();
        }
    }

    void shut() {
        shut = true;
    }

    void open() {
        shut = false;
        held.forEach(Runnable::run);
        held.clear();
    }

    int held() {
        return held.size();
    }
}
