package landfall.bridge.protocol;

/** What a load took off the tick threads, and on them. */
public record Cost(double asyncMs, double syncMs) {
}
