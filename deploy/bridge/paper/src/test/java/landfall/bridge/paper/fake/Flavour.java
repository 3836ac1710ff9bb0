package landfall.bridge.paper.fake;

/** The server to behave as. */
public enum Flavour {
    PAPER,
    FOLIA
}
