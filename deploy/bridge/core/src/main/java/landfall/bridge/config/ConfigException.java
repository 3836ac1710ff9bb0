package landfall.bridge.config;

/** Says what is wrong with a file, and never quotes a value, which may be a secret. */
public final class ConfigException extends Exception {
    private static final long serialVersionUID = 1;

    public ConfigException(String problem) {
        super(problem);
    }
}
