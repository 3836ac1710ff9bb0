package landfall.bridge.link;

/** A publish-subscribe connection that may lose messages. NATS is the real one. */
public interface Transport extends AutoCloseable {
    /** Connects in the background, and keeps reconnecting. The subject may hold NATS wildcards. */
    void open(String subject, Listener listener);

    /** Sends a message, or drops it while there is no connection. Never called on a tick thread. */
    void publish(String subject, byte[] data);

    /** Sends what it briefly can, and disconnects. */
    @Override
    void close();

    /** Hears from a transport, on any thread. */
    interface Listener {
        /** The subscription is in place, for the first time or again. */
        void connected();

        /** A message has arrived. */
        void received(String subject, byte[] data);
    }
}
