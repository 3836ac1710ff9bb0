package landfall.bridge.protocol;

/** What a worker's search has cost, for display. */
public record Search(String route, int draws, int attempts, int generations) {
    public static final Search NONE = new Search("", 0, 0, 0);

    public Search {
        route = Fields.text(route);
    }
}
