package landfall.bridge.protocol;

/** Says why a message was refused. */
public final class MalformedException extends Exception {
    private static final long serialVersionUID = 1;

    MalformedException(String problem) {
        super(problem);
    }
}
