package landfall.bridge;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** A logger that keeps its lines. */
final class Logs extends Handler {
    final Logger logger = Logger.getAnonymousLogger();
    final List<String> lines = new CopyOnWriteArrayList<>();
    final List<Throwable> faults = new CopyOnWriteArrayList<>();

    Logs() {
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    long count(String text) {
        return lines.stream().filter(line -> line.contains(text)).count();
    }

    @Override
    public void publish(LogRecord entry) {
        lines.add(entry.getMessage());
        if (entry.getThrown() != null) {
            faults.add(entry.getThrown());
        }
    }

    @Override
    public void flush() {
    }

    @Override
    public void close() {
    }
}
