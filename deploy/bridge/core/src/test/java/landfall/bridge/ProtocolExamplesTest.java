package landfall.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import landfall.bridge.chunks.Sampler;
import landfall.bridge.platform.WorldInfo;
import landfall.bridge.protocol.Block;
import landfall.bridge.protocol.Chunk;
import landfall.bridge.protocol.Codec;
import landfall.bridge.protocol.Command.Renew;
import landfall.bridge.protocol.MalformedException;
import landfall.bridge.protocol.Protocol;
import landfall.bridge.protocol.Report;
import landfall.bridge.protocol.Sample;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the Java side to the examples that the Go side is held to. */
class ProtocolExamplesTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("<!-- example: ((?:bridge|cmd)\\.\\S+) -->\\s*```json(.*?)```", Pattern.DOTALL);

    @TestFactory
    Stream<DynamicTest> everyExampleRoundTrips() throws IOException {
        var examples = EXAMPLE.matcher(Files.readString(Path.of("../../../docs/protocol.md"))).results().toList();
        assertEquals(Codec.KINDS.keySet(), examples.stream().map(found -> found.group(1)).collect(Collectors.toSet()));
        return examples.stream().map(found -> DynamicTest.dynamicTest(found.group(1), () -> assertEquals(
                withoutZeros(JsonParser.parseString(found.group(2))),
                withoutZeros(roundTrip(found.group(1), found.group(2))))));
    }

    private static JsonElement roundTrip(String kind, String json) throws MalformedException {
        Gson gson = new Gson();
        if (kind.startsWith("bridge.")) {
            JsonObject head = JsonParser.parseString(json).getAsJsonObject();
            Report report = (Report) gson.fromJson(json, Codec.KINDS.get(kind));
            assertEquals(kind, Codec.kindOf(report));
            return JsonParser.parseString(new String(
                    Codec.encode(head.get("boot").getAsString(), head.get("uptimeMs").getAsLong(), report), UTF_8));
        }
        Codec.Received received = Codec.decode("rtp.survival." + kind, json.getBytes(UTF_8));
        JsonObject whole = gson.toJsonTree(received.command()).getAsJsonObject();
        whole.asMap().putAll(gson.toJsonTree(received.head()).getAsJsonObject().asMap());
        whole.addProperty("v", Protocol.VERSION);
        return whole;
    }

    /** A missing field and an empty one mean the same. */
    private static JsonElement withoutZeros(JsonElement json) {
        if (json.isJsonArray()) {
            json.getAsJsonArray().forEach(ProtocolExamplesTest::withoutZeros);
        } else if (json.isJsonObject()) {
            json.getAsJsonObject().entrySet().removeIf(member ->
                    Set.of("0", "0.0", "false", "\"\"", "[]",
                    "{}").contains(withoutZeros(member.getValue()).toString()));
        }
        return json;
    }

    @ParameterizedTest
    @CsvSource({"survival-2,survival-2", "eu.lobby,eu=2Elobby", "café *,caf=C3=A9=20=2A", "a>=,a=3E=3D"})
    void aServersNameIsOneToken(String name, String token) {
        assertEquals("rtp." + token + ".cmd.*", Codec.subject(name, "cmd.*"));
    }

    @Test
    void nullIsZeroAndUnknownFieldsAreIgnored() throws MalformedException {
        String json = """
                {"v":1,"id":"a","boot":"b","sentAtMs":null,"world":"w","resync":null,"ready":null,"new":[{}]}""";
        assertEquals(new Renew(List.of(), false, Map.of()),
                Codec.decode("rtp.s.cmd.renew", json.getBytes(UTF_8)).command());
    }

    @Test
    void theExampleSampleIsWhatTheSamplerWrites(@TempDir Path folder) {
        FakeServer server = new FakeServer(null);
        for (int y = 64; y < 68; y++) {
            server.blocks.put(new Block(0, y, 0), y < 67 ? "minecraft:dirt" : FakeServer.GRASS);
        }
        WorldInfo slice = new WorldInfo("w", "w", "w", folder, 64, 79, false, 16, null, 0, 0, List.of());
        Sample sample = new Sampler(null).sample(server.snapshotOf(new Chunk(0, 0)), slice, true);
        assertEquals(new Sample(64, 16,
                new Sample.Grid(List.of("minecraft:dirt", FakeServer.GRASS, "minecraft:air"), "AwABAfwfAg=="),
                new Sample.Grid(List.of("minecraft:plains"), "QAA="), 40), sample);
    }
}
