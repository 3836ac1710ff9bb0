package landfall.bridge.command;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import landfall.bridge.platform.Permission;

/** The words that may follow /rtp. A region that has one of these names is reached with region=. */
enum Subcommand {
    HELP(Permission.USE),
    BACK(Permission.BACK),
    WHY(Permission.WHY),
    INFO(Permission.INFO),
    SCAN(Permission.SCAN),
    RELOAD(Permission.RELOAD),
    SELFTEST(Permission.SELFTEST);

    static final List<String> SCAN_VERBS = List.of("start", "pause", "resume", "cancel", "reset");

    private final Permission permission;

    Subcommand(Permission permission) {
        this.permission = permission;
    }

    static Optional<Subcommand> named(String word) {
        return Stream.of(values()).filter(subcommand -> subcommand.word().equalsIgnoreCase(word)).findFirst();
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    Permission permission() {
        return permission;
    }
}
