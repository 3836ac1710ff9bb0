package landfall.bridge.players;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The players who are on this server. Any thread. */
public final class Guests {
    private final Map<UUID, Guest> byId = new ConcurrentHashMap<>();

    /** Returns the stay that this one replaces, if a quit went unreported. */
    public Optional<Guest> add(Guest guest) {
        return Optional.ofNullable(byId.put(guest.id(), guest));
    }

    public Optional<Guest> remove(UUID id) {
        return Optional.ofNullable(byId.remove(id));
    }

    public Optional<Guest> find(UUID id) {
        return id == null ? Optional.empty() : Optional.ofNullable(byId.get(id));
    }

    public Optional<Guest> named(String name) {
        return byId.values().stream().filter(guest -> guest.name().equalsIgnoreCase(name)).findFirst();
    }

    public boolean isHere(Guest guest) {
        return byId.get(guest.id()) == guest;
    }

    public List<String> names() {
        return byId.values().stream().map(Guest::name).toList();
    }

    public int count() {
        return byId.size();
    }
}
