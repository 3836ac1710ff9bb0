package landfall.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import landfall.bridge.api.Destination;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hello, the heartbeat, and the commands that must be dropped. */
class SessionTest extends OnRig {
    @Test
    void theHelloCarriesTheMarkerThatIsOnDisk() throws IOException {
        JsonArray worlds = rig.sent("hello").getLast().getAsJsonArray("worlds");
        assertEquals(Files.readString(folder.resolve("region/landfall.id")).strip(),
                worlds.get(0).getAsJsonObject().get("marker").getAsString());
        assertEquals("", worlds.get(1).getAsJsonObject().get("folder").getAsString());
    }

    @Test
    void aFolderThatCannotBeMarkedIsNotAnnounced() throws IOException {
        server.worlds = List.of(FakeServer.overworld(Files.writeString(folder.resolve("file"), ""), 1000));
        rig.pass(2_000);
        assertContains("\"folder\":\"\"", rig.last("hello", "worlds"));
        assertEquals(1, rig.logs.count("Cannot write landfall.id"));
    }

    @Test
    void theHelloIsSentWhenItChangesOrIsAskedFor() {
        rig.pass(2_000);
        assertEquals(1, rig.sent("hello").size());
        rig.command("announce", "");
        rig.reconnect();
        assertEquals(3, rig.sent("hello").size());
        assertEquals("1", rig.last("hello", "revision"));

        server.worlds = List.of(FakeServer.overworld(folder.resolve("region"), 1000));
        rig.pass(500);
        assertEquals("2", rig.last("hello", "revision"));
        assertEquals("2", rig.last("heartbeat", "hello"));
    }

    @Test
    void heartbeatsGoOnWhenTickTimesCannotBeRead() {
        server.broken.add("tickTimes");
        int before = rig.sent("heartbeat").size();
        rig.pass(2_000);
        assertEquals(before + 4, rig.sent("heartbeat").size());
        assertEquals("60000", rig.last("heartbeat", "tick.ageMs"));
    }

    @Test
    void residentChunksAreSentAsTheyChangeAndAfreshToANewOwner() {
        rig.bridge.chunkLoaded(FakeServer.WORLD, 0, -32);
        rig.bridge.chunkLoaded(FakeServer.WORLD, 1, -32);
        rig.pass(250);
        String bins = "[{\"bin\":{\"x\":0,\"z\":-1},\"chunks\":\"Aw" + "A".repeat(169) + "=\"}]";
        assertEquals(bins + "false", rig.last("resident", "bins") + rig.last("resident", "reset"));

        rig.fence++;
        rig.fromOwner("renew", "");
        assertEquals(bins + "true", rig.last("resident", "bins") + rig.last("resident", "reset"));

        rig.renew();
        rig.bridge.chunkUnloaded(FakeServer.WORLD, 0, -32);
        rig.bridge.chunkUnloaded(FakeServer.WORLD, 1, -32);
        rig.pass(250);
        assertEquals(bins.replace("Aw", "AA"), rig.last("resident", "bins"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"boot:'earlier'", "sentAtMs:0,ttlMs:999", "fence:{epoch:1,revision:4}",
        "fence:{epoch:0,revision:99}", "fence:null", "v:2", "world:'custom:underworld'"})
    void aMoveThatNoLongerCountsMovesNobody(String fault) {
        rig.pass(1_000);
        String request = rig.rtp(alex);
        rig.fromOwner("move", rig.moveTo(request, 100, 64, 200) + "," + fault);
        rig.pass(500);
        assertEquals(List.of(), alex.moves);

        rig.move(request, 300, 200);
        rig.pass(500);
        assertEquals(300.5, alex.position.x());
    }

    @Test
    void theFenceOfALongSilentOwnerIsForgotten() {
        rig.workersUp = false;
        rig.pass(29_000);
        rig.fence = 1;
        rig.renew();
        assertNull(rig.rtp(alex));
        rig.pass(1_500);
        rig.workersUp = true;
        rig.renew();
        rig.travel(alex);
        assertEquals(1, alex.moves.size());
    }

    @Test
    void aRefusalIsLoggedOnceAndShownToStaff() {
        for (int i = 0; i < 5; i++) {
            rig.command("refuse", "reason:'duplicate-name',detail:'another live server is named survival'");
        }
        assertEquals(1, rig.logs.count("another live server is named survival. Give each server its own name"));
        rig.rtp(alex.grant("rtp.info"), "info");
        assertContains("duplicate-name", alex.read().toString());
    }

    @Test
    void anotherVersionIsNamedOnce() {
        for (int i = 0; i < 5; i++) {
            rig.command("refuse", "v:2,reason:'protocol'");
        }
        assertEquals(1, rig.logs.count("the workers speak protocol version 2 and this bridge speaks 1"));
    }

    @Test
    void mangledMessagesDoNoHarm() {
        String request = rig.rtp(rig.join("Sam"));
        List<JsonObject> sound = List.of(rig.build("move", "world:'minecraft:overworld',fence:{epoch:1,revision:5},"
                        + rig.moveTo(request, 100, 64, 200)),
                rig.build("chunk",
                "world:'minecraft:overworld',fence:{epoch:1,revision:5},chunk:{x:1},reservation:'r'"),
                rig.build("biomes", "world:'minecraft:overworld',fence:{epoch:1,revision:5},chunks:[{x:1,z:1}]"),
                rig.build("teleport", "player:{name:'Nobody'},query:{biomes:['a']},origin:{server:'a',request:'b'}"),
                rig.build("history", "answers:'x',player:'p',agoMs:{default:1}"),
                rig.build("end", "request:'x',outcome:'busy'"));
        List<String> junk = List.of("null", "[null]", "{}", "[]", "\"\"", "-1", "1e99", "4294967296", "\"\\u0000\"",
                "{\"x\":2147483647,\"y\":2147483647,\"z\":-2147483648}", "{\"y\":-2147483648}", "{\"a\":null}");
        int id = 0;
        for (JsonObject command : sound) {
            for (String member : command.keySet()) {
                for (String value : member.equals("kind") ? List.<String>of() : junk) {
                    JsonObject mangled = command.deepCopy();
                    mangled.addProperty("id", "m" + ++id);
                    mangled.add(member, JsonParser.parseString(value));
                    rig.deliver(mangled);
                    server.tick();
                }
            }
        }
        for (String text : List.of("", "null", "{", "[".repeat(100_000), "{\"v\":1} x", " ".repeat(1 << 21))) {
            rig.receive("move", text.getBytes(UTF_8));
        }
        rig.receive("novel", "{}".getBytes(UTF_8));
        assertEquals(1, rig.logs.count("Dropped a message"));
        rig.pass(10_000);
        rig.travel(alex);
        assertEquals(1, alex.moves.size());
    }

    @Test
    void afterCloseCommandsAreDroppedQuietlyAndCallersAreAnswered() throws Exception {
        rig.pass(500);
        rig.bridge.close();
        rig.renew();
        assertEquals(0, rig.logs.count("Dropped"));
        assertNull(rig.rtp(alex));
        assertContains("unavailable", alex.lastRead());
        assertEquals("unavailable",
                rig.bridge.api().teleport(alex.id(), Destination.region("VIP")).get(30, TimeUnit.SECONDS).reason());
    }

    @Test
    void aFullInboxAnswersBusy() {
        while (rig.loop.offer(() -> { })) {
            assertEquals(List.of(), alex.chat);
        }
        assertNull(rig.rtp(alex));
        assertContains("busy", alex.lastRead());
    }
}
