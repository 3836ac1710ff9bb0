package landfall.bridge.paper;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import landfall.bridge.link.Transport;

/**
 * The other end of the protocol. By itself it only configures the bridge, renews the overworld and gives empty
 * histories; the test sends the rest. JSON here may use single quotes.
 */
final class ScriptedWorker implements Transport {
    static final String SERVER = "survival";
    private static final String FENCE = "'fence': {'epoch': 1, 'revision': 1}";

    private final String settings;
    private final Map<String, Queue<JsonObject>> reports = new ConcurrentHashMap<>();
    private final AtomicInteger ids = new AtomicInteger();
    private volatile Listener bridge;
    private volatile String boot;
    private volatile long uptime;

    /** The settings are the fields of a cmd.configure. */
    ScriptedWorker(String settings) {
        this.settings = settings;
    }

    @Override
    public void open(String subject, Listener listener) {
        bridge = listener;
        listener.connected();
    }

    @Override
    public void publish(String subject, byte[] data) {
        JsonObject report = JsonParser.parseString(new String(data, StandardCharsets.UTF_8)).getAsJsonObject();
        String kind = subject.substring(subject.lastIndexOf('.') + 1);
        boot = report.get("boot").getAsString();
        uptime = report.has("uptimeMs") ? report.get("uptimeMs").getAsLong() : 0;
        if (List.of("hello", "heartbeat").contains(kind)) {
            send("configure", FENCE + ", 'revision': 'r1', 'maxGenerations': 2, " + settings);
            asOwner("renew", "'reservations': ['v']");
        } else if (kind.equals("history")) {
            send("history", "'answers': " + report.get("id") + ", 'player': " + report.get("player"));
        }
        reports(kind).add(report);
    }

    /** Returns the reports of a kind that the test has not yet taken. */
    Queue<JsonObject> reports(String kind) {
        return reports.computeIfAbsent(kind, key -> new ConcurrentLinkedQueue<>());
    }

    void asOwner(String kind, String fields) {
        send(kind, FENCE + ", 'world': 'minecraft:overworld', " + fields);
    }

    void send(String kind, String fields) {
        String json = "{'v': 1, 'id': 'w-" + ids.incrementAndGet() + "', 'boot': '" + boot + "', 'sentAtMs': " + uptime
                + ", 'ttlMs': 60000, " + fields + "}";
        bridge.received("rtp." + SERVER + ".cmd." + kind, json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
    }
}
