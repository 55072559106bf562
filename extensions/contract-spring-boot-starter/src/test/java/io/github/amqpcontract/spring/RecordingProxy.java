package io.github.amqpcontract.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;

/** A loopback listener in front of the test's broker. It can end TLS, and records what clients send. */
final class RecordingProxy implements AutoCloseable {
    private final ServerSocket server;
    private final URI broker;
    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
    private volatile Socket latest;

    RecordingProxy(ServerSocketFactory sockets, String brokerUri) throws IOException {
        server = sockets.createServerSocket(0, 10, InetAddress.getLoopbackAddress());
        if (server instanceof SSLServerSocket secure) {
            secure.setNeedClientAuth(true);
        }
        broker = URI.create(brokerUri);
        background(() -> {
            while (!server.isClosed()) {
                Socket client = server.accept();
                latest = client;
                Socket upstream = new Socket(broker.getHost(), broker.getPort());
                background(() -> copy(client, upstream, sent));
                background(() -> copy(upstream, client, OutputStream.nullOutputStream()));
            }
        });
    }

    /** Of the latest connection, if this ends TLS. */
    SSLSession session() {
        return ((SSLSocket) latest).getSession();
    }

    int port() {
        return server.getLocalPort();
    }

    String sent() {
        return sent.toString(UTF_8);
    }

    private static void copy(Socket from, Socket to, OutputStream record) throws IOException {
        try (from;
                to) {
            byte[] buffer = new byte[8192];
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                record.write(buffer, 0, count);
                to.getOutputStream().write(buffer, 0, count);
            }
        }
    }

    private interface Io {
        void run() throws IOException;
    }

    private static void background(Io work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // One side has hung up, which ends this thread's job.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
