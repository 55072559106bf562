package io.github.amqpcontract.testkit.proxy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Forwards plain AMQP from a loopback port to a broker. Thread-safe. */
public final class FaultProxy implements AutoCloseable {
    /** A way to misbehave. It holds for old and new connections until it has been left as often as entered. */
    public enum Mode {
        REFUSING,
        SILENT,
        HOLDING_CONFIRMS,
        DROPPING_ACKS,
        DELIVERING_TWICE
    }

    private final InetSocketAddress target;
    private final ServerSocket listener;
    private final Set<ProxiedConnection> links = ConcurrentHashMap.newKeySet();
    private final List<Mode> modes = new CopyOnWriteArrayList<>();
    private volatile long lastHandBack = System.nanoTime() - TimeUnit.HOURS.toNanos(1);

    private FaultProxy(InetSocketAddress target) throws IOException {
        this.target = target;
        listener = new ServerSocket(0, 128, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    public static FaultProxy to(String host, int port) {
        try {
            var proxy = new FaultProxy(new InetSocketAddress(host, port));
            daemon(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int connections() {
        return links.size();
    }

    /** Deliveries that passed through and whose ack, nack or reject has not. */
    public int unsettled() {
        return links.stream().mapToInt(ProxiedConnection::unsettled).sum();
    }

    /** The {@link System#nanoTime()} at which a delivery that had passed through last went back to the broker. */
    public long lastHandBack() {
        return lastHandBack;
    }

    void handedBack() {
        lastHandBack = System.nanoTime();
    }

    /** Resets the open connections. */
    public synchronized void cut() {
        List.copyOf(links).forEach(ProxiedConnection::cut);
    }

    public void enter(Mode mode) {
        modes.add(mode);
        if (mode == Mode.REFUSING) {
            cut();
        }
    }

    public void leave(Mode mode) {
        modes.remove(mode);
        if (mode == Mode.HOLDING_CONFIRMS) {
            links.forEach(ProxiedConnection::releaseConfirms);
        }
    }

    @Override
    public void close() {
        enter(Mode.REFUSING);
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean is(Mode mode) {
        return modes.contains(mode);
    }

    void forget(ProxiedConnection link) {
        links.remove(link);
    }

    static void daemon(Runnable work) {
        var thread = new Thread(work, "amqp-testkit-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                admit(listener.accept());
            } catch (IOException closedOrReset) {
                // Either the loop ends now, or one client has gone already.
            }
        }
    }

    /** Shares a lock with {@link #cut()}, so that no connection slips in between refusing and cutting. */
    private synchronized void admit(Socket client) throws IOException {
        if (is(Mode.REFUSING)) {
            // Closing the listener would be more lifelike, but another process could then take the port.
            ProxiedConnection.close(client, true);
            return;
        }
        var link = new ProxiedConnection(this, client);
        links.add(link);
        link.start(target);
    }
}
