package landfall.bridge.text;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills an operator's templates in one pass, so that a value is never read as markup or as a placeholder. */
public final class Templates {
    private static final Pattern PLACEHOLDER = Pattern.compile("<(\\w+)>");
    private static final Pattern NOT_TEXT = Pattern.compile("[\\p{Cc}§]");
    private static final Pattern UNSAFE_IN_TAG = Pattern.compile("[^\\p{L}\\p{N}_.,-]");
    private static final Pattern UNSAFE_IN_QUOTES = Pattern.compile("[^\\p{L}\\p{N}_.,:\\x{A0}-]");
    private static final Pattern UNSAFE_IN_COMMAND = Pattern.compile("[^\\p{L}\\p{N}_.:/-]");
    private static final Pattern TAG_START = Pattern.compile("<[\\w/#!]");

    private Templates() {
    }

    /** MiniMessage that an operator wrote, which may stand as a value. */
    record Markup(String miniMessage) {
    }

    /** Fills MiniMessage. Tags that are not among the values are left for the server's parser. */
    public static String miniMessage(String template, Map<String, ?> values) {
        StringBuilder out = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(template);
        Matcher tagStart = TAG_START.matcher(template);
        boolean inTag = false;
        char quote = 0;
        int at = 0;
        while (at < template.length()) {
            char c = template.charAt(at);
            if (c == '<' && placeholder.region(at, template.length()).lookingAt()
                    && values.containsKey(placeholder.group(1))) {
                out.append(escape(values.get(placeholder.group(1)), inTag, quote != 0));
                at = placeholder.end();
                continue;
            }
            if (c == '\\' && at + 1 < template.length()) {
                out.append(c).append(template.charAt(at + 1));
                at += 2;
                continue;
            }
            if (!inTag && c == '<') {
                inTag = tagStart.region(at, template.length()).lookingAt();
                // A stray bracket would make a tag of the value after it.
                out.append(inTag ? "" : "\\");
            } else if (inTag && quote == 0 && (c == '\'' || c == '"')) {
                quote = c;
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else if (quote == 0 && c == '>') {
                inTag = false;
            }
            out.append(c);
            at++;
        }
        return out.toString();
    }

    /** A tag's argument may be parsed again or run as a command, so only plain words get in, and no space. */
    private static String escape(Object value, boolean inTag, boolean quoted) {
        String text = value instanceof Markup markup ? markup.miniMessage() : String.valueOf(value);
        if (inTag) {
            return (quoted ? UNSAFE_IN_QUOTES : UNSAFE_IN_TAG).matcher(text.replace(' ', '\u00A0')).replaceAll("_");
        }
        return value instanceof Markup
                ? text : NOT_TEXT.matcher(text).replaceAll(" ").replace("\\", "\\\\").replace("<", "\\<");
    }

    /** Fills a console command. Each value stays one word, with no selector, quote or separator in it. */
    public static String command(String template, Map<String, ?> values) {
        String command = template.strip();
        return PLACEHOLDER.matcher(command.startsWith("/") ? command.substring(1) : command).replaceAll(found -> {
            Object value = values.get(found.group(1));
            return value == null ? found.group() : UNSAFE_IN_COMMAND.matcher(value.toString()).replaceAll("_");
        });
    }
}
