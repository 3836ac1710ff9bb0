package landfall.bridge.protocol;

/** The request, on another server, that a request here serves. */
public record Origin(String server, String request) {
    public Origin {
        Fields.name("origin.server", server);
        Fields.name("origin.request", request);
    }
}
