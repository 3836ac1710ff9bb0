package landfall.bridge.text;

import java.util.HashMap;
import java.util.Map;

/**
 * A message that has not been put into a language yet.
 *
 * @param key its key in the language files
 * @param values by placeholder: another {@code Text}, or anything else, which is shown as plain text
 */
public record Text(String key, Map<String, Object> values) {

    public static Text of(String key) {
        return new Text(key, Map.of());
    }

    /** A length of time, rounded up to a second. */
    public static Text time(long ms) {
        long seconds = Math.ceilDiv(ms, 1000);
        return of(seconds < 60 ? "time.seconds" : seconds < 3600 ? "time.minutes" : "time.hours")
                .with("hours", seconds / 3600).with("minutes", seconds / 60 % 60).with("seconds", seconds % 60);
    }

    /** A line that a worker or the bridge reports to staff. */
    public static Text report(boolean ok, String line) {
        return of(ok ? "msgReport" : "msgReportProblem").with("text", line);
    }

    public Text with(String placeholder, Object value) {
        Map<String, Object> more = new HashMap<>(values);
        more.put(placeholder, value);
        return new Text(key, more);
    }
}
