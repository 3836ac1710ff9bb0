package landfall.bridge.teleport;

/** Stops a request or a command before it has begun. It is an answer and not a fault, so it has no stack trace. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Ending ending;

    public Refusal(Ending ending) {
        super(ending.verdict().reason(), null, false, false);
        this.ending = ending;
    }

    public Ending ending() {
        return ending;
    }
}
