package landfall.bridge.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.Stream;
import landfall.bridge.config.Config;
import landfall.bridge.config.ConfigException;
import landfall.bridge.config.FlatYaml;
import landfall.bridge.config.NatsConfig;
import landfall.bridge.loop.Threads;

/** Starts the landfall binary in the plugin's folder, pairs with it, and starts it again whenever it dies. */
public final class ChildWorker implements AutoCloseable {
    private static final long FIRST_PAUSE_MS = 250;
    private static final long LONGEST_PAUSE_MS = 30_000;
    private static final long PAIR_EVERY_MS = 200;
    private static final long PAIR_LIMIT_MS = 10_000;
    private static final long STOP_LIMIT_MS = 5_000;
    private static final int PAIRINGS_BEFORE_WARNING = 50;

    private final Path binary;
    private final Path folder;
    private final String server;
    private final Logger log;
    private final Consumer<NatsConfig> paired;
    private final Thread keeper = Thread.ofPlatform().name("landfall-child").daemon().unstarted(this::keepRunning);

    /** Paired hears how to reach the worker after each start, as its port changes. */
    public ChildWorker(Path binary, String server, Logger log, Consumer<NatsConfig> paired) {
        this.binary = binary.toAbsolutePath();
        this.folder = this.binary.getParent();
        this.server = server;
        this.log = log;
        this.paired = paired;
    }

    public static Optional<Path> find(Path folder) {
        return Stream.of("landfall", "landfall.exe").map(folder::resolve).filter(Files::isRegularFile).findFirst();
    }

    public void start() {
        keeper.start();
    }

    /** Stops the worker, and waits for it. */
    @Override
    public void close() {
        keeper.interrupt();
        Threads.join(keeper, STOP_LIMIT_MS + 1_000);
    }

    private void keepRunning() {
        long pause = FIRST_PAUSE_MS;
        try {
            while (true) {
                long started = System.nanoTime();
                String ending = runOnce();
                if (System.nanoTime() - started > TimeUnit.MILLISECONDS.toNanos(LONGEST_PAUSE_MS)) {
                    pause = FIRST_PAUSE_MS;
                }
                log.warning("The worker " + ending + ". Trying again in " + pause + " ms.");
                Thread.sleep(pause);
                pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
            }
        } catch (InterruptedException closed) {
            log.info("The worker has stopped.");
        }
    }

    /** Runs the worker until it ends, and says how it did. */
    private String runOnce() throws InterruptedException {
        // An upload through a hosting panel loses the permission.
        if (!Files.isExecutable(binary) && !binary.toFile().setExecutable(true)) {
            return "at " + binary + " cannot be made executable";
        }
        List<String> arguments = subcommand("serve");
        // The worker stops when its input closes, so it cannot outlive a server that was killed.
        arguments.addAll(List.of("--listen", "127.0.0.1:0", "--exit-with-stdin"));
        try {
            Process worker = command(arguments).redirectErrorStream(true).start();
            Thread copier = Thread.ofPlatform().name("landfall-child-log").daemon().start(() -> copyLog(worker));
            try {
                pair(worker);
                return "ended with status " + worker.waitFor();
            } finally {
                stop(worker);
                Threads.join(copier, PAIR_EVERY_MS);
            }
        } catch (IOException e) {
            return "could not be run (" + e.getMessage() + "); check that it was built for this machine";
        }
    }

    private void pair(Process worker) throws IOException, InterruptedException {
        for (int attempt = 1; !worker.waitFor(PAIR_EVERY_MS, TimeUnit.MILLISECONDS); attempt++) {
            try {
                paired.accept(askToPair());
                return;
            } catch (ConfigException notYet) {
                if (attempt == PAIRINGS_BEFORE_WARNING) {
                    log.warning("Cannot pair with the worker: " + notYet.getMessage() + ". Still trying.");
                }
            }
        }
    }

    /** The answer holds the token, so it goes to no log and no file. It is far smaller than a pipe. */
    private NatsConfig askToPair() throws IOException, InterruptedException, ConfigException {
        List<String> arguments = subcommand("pair");
        arguments.addAll(List.of("--", server));
        Process pair = command(arguments).start();
        try {
            if (!pair.waitFor(PAIR_LIMIT_MS, TimeUnit.MILLISECONDS)) {
                throw new ConfigException("landfall pair did not answer");
            }
            if (pair.exitValue() != 0) {
                throw new ConfigException(new String(pair.getErrorStream().readAllBytes(), UTF_8).strip());
            }
            return Config.of(FlatYaml.parse("its answer", pair.getInputStream().readAllBytes()), folder).nats();
        } finally {
            pair.destroyForcibly();
        }
    }

    private ProcessBuilder command(List<String> arguments) {
        List<String> words = Stream.concat(Stream.of(binary.toString()), arguments.stream()).toList();
        return new ProcessBuilder(words).directory(folder.toFile());
    }

    private List<String> subcommand(String name) {
        List<String> arguments = new ArrayList<>(List.of(name, "--data", folder.resolve("landfall-data").toString()));
        Path config = folder.resolve("landfall.yml");
        if (Files.exists(config)) {
            arguments.addAll(List.of("--config", config.toString()));
        }
        return arguments;
    }

    private void copyLog(Process worker) {
        try (BufferedReader lines = worker.inputReader(UTF_8)) {
            lines.lines().forEach(line -> log.info("[worker] " + line));
        } catch (IOException | UncheckedIOException e) {
            log.fine("The worker's output has closed.");
        }
    }

    private static void stop(Process worker) throws IOException, InterruptedException {
        try {
            worker.getOutputStream().close();
            worker.waitFor(STOP_LIMIT_MS, TimeUnit.MILLISECONDS);
        } finally {
            if (worker.isAlive()) {
                worker.destroyForcibly();
            }
        }
    }
}
