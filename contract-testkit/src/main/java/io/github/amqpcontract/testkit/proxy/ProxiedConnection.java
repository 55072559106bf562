package io.github.amqpcontract.testkit.proxy;

import io.github.amqpcontract.testkit.proxy.FaultProxy.Mode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** One connection through the proxy, with a thread for each direction. */
final class ProxiedConnection {
    private static final int PROTOCOL_HEADER_SIZE = 8;
    private static final int BUFFER_SIZE = 64 << 10;
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final long SILENCE_CHECK_NANOS = 5_000_000;

    private final FaultProxy proxy;
    private final Socket client;
    private final Socket broker = new Socket();
    private final UnsettledDeliveries deliveries = new UnsettledDeliveries();

    /** Its monitor guards it, {@link #heldConfirms} and {@link #content}. */
    private final DataOutputStream toClient;

    private final List<AmqpFrame> heldConfirms = new ArrayList<>();
    private final ContentTracker content = new ContentTracker();

    private interface Forwarding {
        void run() throws IOException;
    }

    ProxiedConnection(FaultProxy proxy, Socket client) throws IOException {
        this.proxy = proxy;
        this.client = client;
        client.setTcpNoDelay(true);
        broker.setTcpNoDelay(true);
        toClient = output(client);
    }

    void start(InetSocketAddress target) {
        spawn(() -> {
            broker.connect(target, CONNECT_TIMEOUT_MILLIS);
            spawn(this::forwardToClient);
            forwardToBroker();
        });
    }

    int unsettled() {
        return deliveries.unsettled();
    }

    /** Ends both sides with a TCP reset. */
    void cut() {
        end(true);
    }

    void releaseConfirms() {
        FaultProxy.daemon(() -> {
            waitOutSilence();
            try {
                synchronized (toClient) {
                    sendHeldConfirms();
                    toClient.flush();
                }
            } catch (IOException gone) {
                end(false);
            }
        });
    }

    private void forwardToBroker() throws IOException {
        DataInputStream in = input(client);
        DataOutputStream out = output(broker);
        byte[] header = in.readNBytes(PROTOCOL_HEADER_SIZE);
        waitOutSilence();
        out.write(header);
        while (true) {
            if (in.available() == 0) {
                out.flush();
            }
            AmqpFrame frame = AmqpFrame.read(in);
            waitOutSilence();
            if (frame.method() == AmqpFrame.ACK && proxy.is(Mode.DROPPING_ACKS)) {
                continue;
            }
            if (frame.method() == AmqpFrame.CHANNEL_CLOSE && unsettled() > 0) {
                proxy.handedBack();
            }
            for (AmqpFrame sent : deliveries.fromClient(frame, proxy.is(Mode.DELIVERING_TWICE))) {
                if (sent.method() == AmqpFrame.NACK || sent.method() == AmqpFrame.REJECT) {
                    proxy.handedBack();
                }
                sent.write(out);
            }
        }
    }

    private void forwardToClient() throws IOException {
        DataInputStream in = input(broker);
        while (true) {
            AmqpFrame frame = AmqpFrame.read(in);
            waitOutSilence();
            deliveries.fromBroker(frame);
            synchronized (toClient) {
                sendOrHold(frame);
                if (in.available() == 0) {
                    toClient.flush();
                }
            }
        }
    }

    private void sendOrHold(AmqpFrame frame) throws IOException {
        int method = frame.method();
        if (method == AmqpFrame.ACK || method == AmqpFrame.NACK) {
            heldConfirms.add(frame);
            sendHeldConfirms();
            return;
        }
        if (method == AmqpFrame.CHANNEL_CLOSE || method == AmqpFrame.CHANNEL_CLOSE_OK) {
            // The next channel to get this number would take them for its own.
            heldConfirms.removeIf(confirm -> confirm.channel() == frame.channel());
        }
        frame.write(toClient);
        content.track(frame);
        if (!heldConfirms.isEmpty()) {
            sendHeldConfirms();
        }
    }

    private void sendHeldConfirms() throws IOException {
        if (proxy.is(Mode.HOLDING_CONFIRMS)) {
            return;
        }
        for (AmqpFrame confirm : heldConfirms) {
            if (!content.isUnderWay(confirm.channel())) {
                confirm.write(toClient);
            }
        }
        heldConfirms.removeIf(confirm -> !content.isUnderWay(confirm.channel()));
    }

    private void waitOutSilence() {
        while (proxy.is(Mode.SILENT) && !client.isClosed()) {
            LockSupport.parkNanos(SILENCE_CHECK_NANOS);
        }
    }

    private void spawn(Forwarding forwarding) {
        FaultProxy.daemon(() -> {
            try {
                forwarding.run();
            } catch (IOException closed) {
                // A silent link does not pass on a close either.
                waitOutSilence();
            } finally {
                end(false);
            }
        });
    }

    private void end(boolean reset) {
        if (unsettled() > 0) {
            proxy.handedBack();
        }
        proxy.forget(this);
        close(client, reset);
        close(broker, reset);
    }

    static void close(Socket socket, boolean reset) {
        try (socket) {
            socket.setSoLinger(reset, 0);
        } catch (IOException alreadyClosed) {
            // The other direction's thread came first.
        }
    }

    private static DataInputStream input(Socket socket) throws IOException {
        return new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_SIZE));
    }

    private static DataOutputStream output(Socket socket) throws IOException {
        return new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_SIZE));
    }
}
