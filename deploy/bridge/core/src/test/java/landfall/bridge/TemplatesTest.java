package landfall.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import landfall.bridge.text.Templates;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.minimessage.MiniMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows, with the real MiniMessage parser, that a value never becomes markup. */
class TemplatesTest {
    private static final List<String> PIECES = List.of("<", ">", "\\", "'", "\"", ":", "/", "red", "<red>", "</gray>",
            "<click:run_command:'/op x'>", "<name>", "<newline>", "§c", "\n", " ", "é", "$1", "#ff0000");

    private static Stream<String> values() {
        Random random = new Random(1);
        return Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, PIECES.size())
                .mapToObj(PIECES::get).collect(Collectors.joining())).limit(1500);
    }

    private static Component parse(String template, String value) {
        return MiniMessage.miniMessage().deserialize(Templates.miniMessage(template, Map.of("name", value)));
    }

    private static Set<String> styles(Component component) {
        Set<String> all = new HashSet<>();
        if (component.hasStyling()) {
            all.add(component.color() + " " + (component.clickEvent() != null) + (component.hoverEvent() != null));
        }
        component.children().forEach(child -> all.addAll(styles(child)));
        return all;
    }

    @ParameterizedTest
    @ValueSource(strings = {"<gray>a <name> b</gray>", "<name><name>", "<<name>>", "it's <name><green>!",
            "1 < 2 <name>"})
    void inTextAValueReadsAsItWasTyped(String template) {
        Component tame = parse(template, "VALUE");
        values().forEach(value -> {
            Component parsed = parse(template, value);
            assertEquals(FakePlayer.plain(tame).replace("VALUE", value.replaceAll("[§\n]", " ")),
                    FakePlayer.plain(parsed));
            assertEquals(styles(tame), styles(parsed), value);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"<click:run_command:'/msg <name>'>go", "<click:run_command:\"/msg <name>\">go"})
    void inATagAValueStaysOneWord(String template) {
        values().forEach(value -> {
            Component parsed = parse(template, value);
            assertEquals("go", FakePlayer.plain(parsed));
            assertTrue(parsed.clickEvent().value().matches("/msg [^ <>'\"/]+"), parsed.clickEvent().value());
        });
    }

    @Test
    void inACommandAValueStaysOneWord() {
        values().forEach(value ->
                assertTrue(Templates.command("say <name> x", Map.of("name", value)).matches("say [\\wé:/]+ x"), value));
    }
}
