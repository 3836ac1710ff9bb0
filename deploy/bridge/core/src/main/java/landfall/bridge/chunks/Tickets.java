package landfall.bridge.chunks;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import landfall.bridge.loop.Host;
import landfall.bridge.platform.LiveChunk;

/**
 * Counts the holders of each chunk's ticket, which the server does not. A chunk's count changes only on that chunk's
 * thread, so an add and a removal can never pass each other.
 */
public final class Tickets {
    private final Host host;
    private final Map<Site, Integer> holders = new ConcurrentHashMap<>();

    public Tickets(Host host) {
        this.host = host;
    }

    /** One holder's share of a ticket. */
    public final class Ticket implements AutoCloseable {
        private final Site site;
        private final AtomicBoolean closed = new AtomicBoolean();

        private Ticket(Site site) {
            this.site = site;
        }

        /** Any thread, any number of times. */
        @Override
        public void close() {
            if (closed.compareAndSet(false, true)) {
                String doing = "removing a ticket";
                host.guard().run(doing, () -> host.platform().runAt(site.world(), site.chunk().x(), site.chunk().z(),
                        host.guard().wrap(doing, () -> drop(site))));
            }
        }
    }

    /** Keeps a loaded chunk in memory. The chunk's thread. */
    public Ticket hold(Site site, LiveChunk chunk) {
        if (!holders.containsKey(site)) {
            chunk.addTicket();
        }
        holders.merge(site, 1, Integer::sum);
        return new Ticket(site);
    }

    private void drop(Site site) {
        if (holders.computeIfPresent(site, (s, count) -> count == 1 ? null : count - 1) == null) {
            host.platform().removeTicket(site.world(), site.chunk().x(), site.chunk().z());
        }
    }

    /** Counts the chunks that have a ticket. Any thread. */
    public int count() {
        return holders.size();
    }
}
