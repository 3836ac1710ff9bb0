package landfall.bridge.protocol;

/** How a request ended, and why. The detail is plain text. */
public record Verdict(Result outcome, String reason, String detail) {
    public static final Verdict ARRIVED = new Verdict(Result.ARRIVED, "", "");

    public static Verdict failed(String reason, String detail) {
        return new Verdict(Result.FAILED, reason, detail);
    }

    public static Verdict cancelled(String reason) {
        return new Verdict(Result.CANCELLED, reason, "");
    }

    public static Verdict busy(String detail) {
        return new Verdict(Result.BUSY, Reasons.OVERLOADED, detail);
    }
}
