package landfall.bridge.chunks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import landfall.bridge.loop.Loop;
import landfall.bridge.platform.LiveChunk;
import landfall.bridge.protocol.Protocol;
import landfall.bridge.protocol.Report.Reserved;

/** The open holds on chunks. A worker's hold expires unless it is renewed, so a dead worker leaks nothing. */
public final class Reservations {
    private static final int MAX_OPEN = 2048;
    private static final long NO_EXPIRY = Long.MAX_VALUE;

    private final Loop loop;
    private final Tickets tickets;
    private final Map<String, Reservation> open = new LinkedHashMap<>();
    private final Map<Site, Integer> holders = new ConcurrentHashMap<>();

    public Reservations(Loop loop, Tickets tickets) {
        this.loop = loop;
        this.tickets = tickets;
    }

    /** A hold on a chunk. It has a real ticket only once it is pinned. */
    public final class Reservation implements AutoCloseable {
        private final String id;
        private final Site site;
        private final AtomicReference<Tickets.Ticket> ticket = new AtomicReference<>();
        private volatile boolean closed;
        private long expiry;

        private Reservation(String id, Site site, long expiry) {
            this.id = id;
            this.site = site;
            this.expiry = expiry;
        }

        public Site site() {
            return site;
        }

        /** Backs the hold with a ticket, and says whether it is still open. The chunk's thread. */
        public boolean pin(LiveChunk chunk) {
            if (!closed && ticket.get() == null) {
                Tickets.Ticket held = tickets.hold(site, chunk);
                if (!ticket.compareAndSet(null, held)) {
                    held.close();
                }
            }
            // A close on the bridge thread may have looked for the ticket just before it was set.
            if (closed) {
                dropTicket();
            }
            return !closed;
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                open.remove(id, this);
                holders.computeIfPresent(site, (s, count) -> count == 1 ? null : count - 1);
                dropTicket();
            }
        }

        private void dropTicket() {
            Tickets.Ticket held = ticket.getAndSet(null);
            if (held != null) {
                held.close();
            }
        }
    }

    /** Says whether workers have opened all that they may. Moves are bounded by their requests instead. */
    public boolean full() {
        return open.size() >= MAX_OPEN;
    }

    /** Opens a hold that needs renewing. */
    public Reservation open(String id, Site site) {
        return replace(new Reservation(id, site, loop.now() + Protocol.RESERVATION_TTL));
    }

    /** Opens a hold that lasts until it is closed. */
    public Reservation openForMove(String id, Site site) {
        return replace(new Reservation(id, site, NO_EXPIRY));
    }

    /** Takes over any open hold of the same id, and its ticket if the chunk is the same. */
    private Reservation replace(Reservation fresh) {
        holders.merge(fresh.site, 1, Integer::sum);
        Reservation earlier = open.put(fresh.id, fresh);
        if (earlier != null) {
            if (earlier.site.equals(fresh.site)) {
                fresh.ticket.set(earlier.ticket.getAndSet(null));
            }
            earlier.close();
        }
        return fresh;
    }

    public void renew(String world, List<String> ids) {
        long expiry = loop.now() + Protocol.RESERVATION_TTL;
        find(world, ids).forEach(reservation -> reservation.expiry = Math.max(reservation.expiry, expiry));
    }

    public void release(String world, List<String> ids) {
        find(world, ids).forEach(Reservation::close);
    }

    /** One world's owner has no say over another world's holds. */
    private List<Reservation> find(String world, List<String> ids) {
        return ids.stream().map(open::get).filter(found -> found != null && found.site.world().equals(world)).toList();
    }

    public void expire() {
        long now = loop.now();
        open.values().stream().filter(reservation -> reservation.expiry <= now).toList().forEach(Reservation::close);
    }

    public void closeAll() {
        List.copyOf(open.values()).forEach(Reservation::close);
    }

    /** Any thread. */
    public boolean isReserved(Site site) {
        return holders.containsKey(site);
    }

    public List<Reserved> list() {
        return open.values().stream().map(held -> new Reserved(held.id, held.site.world(), held.site.chunk())).toList();
    }
}
