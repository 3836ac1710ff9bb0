package landfall.bridge.teleport;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.StringJoiner;
import landfall.bridge.api.Landing;
import landfall.bridge.protocol.Search;
import landfall.bridge.protocol.Verdict;

/** One trip's story, kept up to date in the journal. */
final class Account {
    private final Journal journal;
    private final String player;
    private final String region;
    private final Set<String> refusals = new LinkedHashSet<>();
    private Search search = Search.NONE;
    private String server = "";

    Account(Journal journal, String player, String region) {
        this.journal = journal;
        this.player = player;
        this.region = region;
    }

    void note(String state) {
        journal.write(player, "region " + region + ": " + state);
    }

    void searched(Search cost) {
        search = cost;
    }

    void refused(String why) {
        refusals.add(why);
    }

    void sentTo(String target) {
        server = target;
        note("being sent to " + target);
    }

    /** The landing is null unless the player arrived on this server. */
    void ended(Verdict verdict, Landing at, double latencyMs) {
        StringJoiner story = new StringJoiner("; ");
        story.add(Journal.describe(verdict)
                + (at == null ? "" : " at " + at.x() + ", " + at.y() + ", " + at.z() + " in " + at.world()));
        if (!server.isEmpty()) {
            story.add("sent to " + server);
        }
        story.add(Math.round(latencyMs) + " ms");
        if (!search.equals(Search.NONE)) {
            story.add("draws " + search.draws() + ", loads " + search.attempts() + ", generations "
                    + search.generations() + (search.route().isEmpty() ? "" : ", route " + search.route()));
        }
        if (!refusals.isEmpty()) {
            story.add("before that, " + String.join(", and ", refusals));
        }
        note(story.toString());
    }
}
