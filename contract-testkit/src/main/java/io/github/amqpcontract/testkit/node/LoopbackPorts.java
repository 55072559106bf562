package io.github.amqpcontract.testkit.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Finds ports for child processes to listen on. */
public final class LoopbackPorts {
    /** The only address that anything in the testkit listens on. */
    public static final String LOOPBACK = "127.0.0.1";

    private static final Set<Integer> TRIED = ConcurrentHashMap.newKeySet();

    private LoopbackPorts() {}

    /**
     * A free port below the range that systems give to outgoing connections, one of which could otherwise take it
     * while its node is down.
     */
    public static int free() {
        for (int attempt = 0; attempt < 1000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
            if (TRIED.add(port) && canListenOn(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port on " + LOOPBACK + " between 20000 and 32000.");
    }

    private static boolean canListenOn(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
