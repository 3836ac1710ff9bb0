package landfall.bridge.command;

import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import landfall.bridge.players.Guest;
import landfall.bridge.players.History;
import landfall.bridge.players.Perks;
import landfall.bridge.players.Till;
import landfall.bridge.protocol.Region;
import landfall.bridge.teleport.Directory;
import landfall.bridge.teleport.Parts;
import landfall.bridge.teleport.Trips;
import landfall.bridge.text.Text;

/** The values of %landfall_KEY% and %landfall_KEY_REGION%. Any thread; it waits for nothing. */
public final class Placeholders {
    private static final Pattern KEY =
            Pattern.compile("(cooldown_seconds|cooldown|price_raw|price|ready|spots|free_uses)(?:_(.+))?");

    private final Parts parts;
    private final Trips trips;

    public Placeholders(Parts parts, Trips trips) {
        this.parts = parts;
        this.trips = trips;
    }

    /** Returns null for an unknown key, and nothing for an unknown region. The player may be null. */
    public String value(UUID player, String placeholder) {
        Matcher key = KEY.matcher(placeholder.toLowerCase(Locale.ROOT));
        if (!key.matches()) {
            return null;
        }
        Optional<Guest> guest = parts.guests().find(player);
        Guest.Glance glance = guest.map(here -> here.glance(parts.host())).orElse(new Guest.Glance(Perks.NONE, ""));
        Directory directory = parts.directory();
        Optional<Region> named = key.group(2) != null ? directory.find(key.group(2))
                : directory.defaultIn(glance.world()).or(() -> directory.regions().stream().findFirst());
        if (named.isEmpty()) {
            return key.group(1).equals("ready") ? "false" : "";
        }
        Region region = named.get();
        Optional<History> history = guest.map(here -> parts.histories().of(here.id()));
        int freeUses = history.filter(History::known).map(h -> Math.max(0, directory.freeUses() - h.uses())).orElse(0);
        long wait = history.filter(h -> freeUses == 0)
                .map(h -> h.remaining(region.name(), glance.perks().cooldown(region), parts.host().loop().now()))
                .orElse(0L);
        double price = freeUses > 0 ? 0 : glance.perks().price(region, false);
        boolean served = region.routed() ? parts.link().workersPresent() : parts.link().served(region.world());
        return switch (key.group(1)) {
            case "cooldown" -> parts.languages()
                    .render(guest.map(here -> here.player().locale()).orElse(Locale.ROOT), Text.time(wait));
            case "cooldown_seconds" -> Long.toString(Math.ceilDiv(wait, 1000));
            case "price" -> parts.till().format(price);
            case "price_raw" -> Till.plain(price);
            case "ready" -> Boolean.toString(served && wait == 0 && !(guest.isPresent() && trips.isTravelling(player)));
            case "spots" -> Integer.toString(served ? directory.ready(region) : 0);
            default -> Integer.toString(freeUses);
        };
    }
}
