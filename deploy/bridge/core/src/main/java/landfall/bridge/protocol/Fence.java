package landfall.bridge.protocol;

/** Orders the successive owners of a world, or the successive governors. */
public record Fence(long epoch, long revision) implements Comparable<Fence> {
    /** The fence of a command that any worker may send. */
    public static final Fence NONE = new Fence(0, 0);

    @Override
    public int compareTo(Fence other) {
        return epoch != other.epoch ? Long.compare(epoch, other.epoch) : Long.compare(revision, other.revision);
    }
}
