package landfall.bridge.paper.fake;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.bukkit.World;

/** Who owns what, and the record of broken rules. */
public final class Threads {
    /** Folia's global region, or Paper's main thread. */
    public static final Owner GLOBAL = new Owner(null, 0, 0);

    public final List<String> violations = new CopyOnWriteArrayList<>();
    final Flavour flavour;
    private final ThreadLocal<Owner> current = new ThreadLocal<>();

    /** A tick thread. A Folia region here is a fixed square of 64×64 chunks. */
    public record Owner(World world, int x, int z) {
    }

    Threads(Flavour flavour) {
        this.flavour = flavour;
    }

    public Owner of(World world, int chunkX, int chunkZ) {
        return flavour == Flavour.PAPER ? GLOBAL : new Owner(world, chunkX >> 6, chunkZ >> 6);
    }

    public boolean on(Owner owner) {
        return owner != null && owner.equals(current.get());
    }

    /** Runs a task as a tick thread. */
    public void as(Owner owner, Runnable task) {
        Owner before = current.get();
        current.set(owner);
        try {
            task.run();
        } catch (RuntimeException | LinkageError e) {
            violations.add("an exception reached the tick: " + e);
        } finally {
            current.set(before);
        }
    }

    public void require(Owner owner, String call) {
        check(on(owner), call + " on the wrong thread");
    }

    public void requireTick(String call) {
        check(current.get() != null, call + " off the tick threads");
    }

    void forbidOnTick(String call) {
        check(current.get() == null, call + " blocks a tick thread");
    }

    void check(boolean holds, String violation) {
        if (!holds) {
            violations.add(violation);
            throw new IllegalStateException(violation);
        }
    }

    /** A future that no tick thread may wait for. */
    final class Promise<T> extends CompletableFuture<T> {
        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new Promise<>();
        }

        @Override
        public T join() {
            forbidOnTick("join");
            return super.join();
        }

        @Override
        public T get() throws InterruptedException, ExecutionException {
            forbidOnTick("get");
            return super.get();
        }

        @Override
        public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
            forbidOnTick("get");
            return super.get(timeout, unit);
        }
    }
}
