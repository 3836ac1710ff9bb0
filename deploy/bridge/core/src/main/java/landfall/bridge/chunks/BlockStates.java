package landfall.bridge.chunks;

import java.util.List;
import java.util.Set;

/** Reads block states such as "minecraft:snow[layers=1]". */
public final class BlockStates {
    static final String AIR = "minecraft:air";

    private static final Set<String> AIRS = Set.of(AIR, "minecraft:cave_air", "minecraft:void_air");

    private BlockStates() {
    }

    public static String name(String state) {
        int bracket = state.indexOf('[');
        return bracket < 0 ? state : state.substring(0, bracket);
    }

    static boolean isAir(String state) {
        return AIRS.contains(state);
    }

    /** Says whether a live block has the judged one's name and every property that it gives. All air is alike. */
    public static boolean matches(String judged, String live) {
        return judged.equals(live) || isAir(judged) && isAir(live)
                || name(judged).equals(name(live)) && properties(live).containsAll(properties(judged));
    }

    private static List<String> properties(String state) {
        String inner = state.substring(name(state).length()).replace("[", "").replace("]", "");
        return inner.isEmpty() ? List.of() : List.of(inner.split(","));
    }
}
