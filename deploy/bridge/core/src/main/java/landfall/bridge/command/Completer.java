package landfall.bridge.command;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import landfall.bridge.platform.Permission;
import landfall.bridge.platform.Platform;
import landfall.bridge.platform.Sender;
import landfall.bridge.platform.WorldInfo;
import landfall.bridge.protocol.Region;
import landfall.bridge.teleport.Parts;

/** Tab completion. It offers only what the sender may use. */
public final class Completer {
    private final Parts parts;

    public Completer(Parts parts) {
        this.parts = parts;
    }

    public List<String> complete(Sender sender, String... args) {
        String typed = args.length == 0 ? "" : args[args.length - 1];
        Optional<Subcommand> subcommand = args.length > 1 ? Subcommand.named(args[0]) : Optional.empty();
        if (!subcommand.map(Subcommand::permission).orElse(Permission.USE).heldBy(sender)) {
            return List.of();
        }
        Matcher pair = Arguments.pair(typed);
        Stream<String> candidates;
        if (pair.matches()) {
            String stem = typed.substring(0, Math.max(pair.start(2), typed.lastIndexOf(',') + 1));
            candidates = values(sender, pair.group(1).toLowerCase(Locale.ROOT)).map(stem::concat);
        } else {
            candidates = subcommand.map(this::after).orElseGet(() -> openings(sender, args.length <= 1));
        }
        return candidates.filter(word -> word.regionMatches(true, 0, typed, 0, typed.length())).sorted().toList();
    }

    private Stream<String> openings(Sender sender, boolean first) {
        Stream<String> keys = Map.of("region=", Permission.REGION, "world=", Permission.WORLD,
                        "biome=", Permission.BIOME, "player=", Permission.OTHER).entrySet().stream()
                .filter(key -> key.getValue().heldBy(sender)).map(Map.Entry::getKey);
        return Stream.concat(keys, Stream.of(Subcommand.values())
                .filter(subcommand -> first && subcommand.permission().heldBy(sender)).map(Subcommand::word));
    }

    private Stream<String> after(Subcommand subcommand) {
        return switch (subcommand) {
            case WHY -> parts.guests().names().stream();
            case INFO -> Stream.of("region=");
            case SCAN -> Stream.concat(Subcommand.SCAN_VERBS.stream(), Stream.of("region=", "generate", "confirm"));
            default -> Stream.empty();
        };
    }

    private Stream<String> values(Sender sender, String key) {
        Platform platform = parts.host().platform();
        return switch (key) {
            case "region" -> parts.directory().regions().stream()
                    .filter(region -> Permission.REGION.heldBy(sender) && Access.toRegion(sender, region).isEmpty())
                    .map(Region::name);
            case "world" -> platform.worlds().stream()
                    .filter(world -> Permission.WORLD.heldBy(sender) && Access.toWorld(sender, world).isEmpty())
                    .map(WorldInfo::name);
            case "biome" -> platform.catalog().biomes().stream()
                    .filter(biome -> Permission.BIOME.heldBy(sender) && Access.toBiome(sender, biome).isEmpty())
                    .map(Access::shortName);
            default -> Permission.OTHER.heldBy(sender) ? parts.guests().names().stream() : Stream.empty();
        };
    }
}
