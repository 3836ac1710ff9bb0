package landfall.bridge;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A loopback port that stays the test's own while the server behind it is killed and started on another. */
final class Forwarder implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket front;
    private volatile int target;

    Forwarder() {
        try {
            front = new ServerSocket(0, 0, LOOPBACK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofPlatform().daemon().start(this::accept);
    }

    int port() {
        return front.getLocalPort();
    }

    /** With 0, new callers are hung up on. */
    void forwardTo(int port) {
        target = port;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = front.accept();
                Thread.ofPlatform().daemon().start(() -> serve(client, target));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private static void serve(Socket client, int port) {
        try (client) {
            if (port != 0) {
                try (Socket server = new Socket(LOOPBACK, port)) {
                    Thread.ofPlatform().daemon().start(() -> copy(client, server));
                    copy(server, client);
                }
            }
        } catch (IOException gone) {
            // The client sees its connection end.
        }
    }

    private static void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
            to.shutdownOutput();
        } catch (IOException gone) {
            // The other direction ends too.
        }
    }

    @Override
    public void close() throws IOException {
        front.close();
    }
}
