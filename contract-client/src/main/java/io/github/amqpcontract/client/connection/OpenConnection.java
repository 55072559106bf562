package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One connection, from its opening to its end. It never comes back: a {@link ReconnectingConnection} opens another. */
public final class OpenConnection {
    private static final int CLOSE_MILLIS = 1_000;

    /** More than a publish's frames, short properties and TLS records add to its body and headers. */
    private static final int PUBLISH_OVERHEAD = 4 << 10;

    /** Above this a hand-over no longer shows beside the write, and the kernel's own overhead might. */
    private static final int SMALL_WRITE = 16 << 10;

    private final Connection connection;
    private final BrokerSocket socket;
    private final BrokerAddress address;
    private final InetSocketAddress broker;
    private final int smallWrite;
    private volatile @Nullable String droppedFor;
    private volatile @Nullable String blockedBy;

    OpenConnection(Connection connection, BrokerSocket socket, BrokerAddress address) throws IOException {
        this.smallWrite = Math.min(socket.getSendBufferSize(), SMALL_WRITE);
        this.connection = connection;
        this.socket = socket;
        this.address = address;
        this.broker = InetSocketAddress.createUnresolved(address.host(), address.port());
    }

    void watch(Runnable blockChanged, Consumer<Throwable> ended) {
        connection.addBlockedListener(
                reason -> {
                    blockedBy = reason;
                    blockChanged.run();
                },
                () -> {
                    blockedBy = null;
                    blockChanged.run();
                });
        connection.addShutdownListener(ended::accept);
    }

    /** The broker's host, as its URI names it, and port. */
    public InetSocketAddress broker() {
        return broker;
    }

    /** The broker's version as it gives it, such as {@code 4.2.5}. Empty if it gives none. */
    public String brokerVersion() {
        return Objects.toString(connection.getServerProperties().get("version"), "");
    }

    public boolean isOpen() {
        return connection.isOpen() && !socket.isClosed();
    }

    /** Why the broker has stopped reading from this connection, if it has said so. */
    public @Nullable String blockedBy() {
        return blockedBy;
    }

    /** Whether it is open for writes, and an empty socket takes a message of this size without blocking. */
    public boolean takesWhenEmpty(long bytes) {
        return bytes + PUBLISH_OVERHEAD <= smallWrite && blockedBy == null && isOpen();
    }

    /** The most bytes in a frame, which is also the most that a message's properties can take. */
    public int frameMax() {
        return connection.getFrameMax() == 0 ? Integer.MAX_VALUE : connection.getFrameMax();
    }

    public int heartbeatSeconds() {
        return connection.getHeartbeat();
    }

    public Channel openChannel() throws IOException {
        Channel channel = connection.createChannel();
        if (channel == null) {
            throw new NoChannelLeft();
        }
        // The broker keeps a connection whose token has expired, and refuses everything on it.
        channel.addShutdownListener(cause -> {
            if (FailureCauses.isExpiredToken(cause)) {
                drop("its credentials expired: " + FailureCauses.describe(cause));
            }
        });
        return channel;
    }

    /** Closes a channel without waiting for the broker's answer, which may never come. */
    public static void discard(Channel channel) {
        if (channel.isOpen()) {
            Threads.BACKGROUND.execute(() -> close(channel));
        }
    }

    /** Closes a channel, whatever state it is in. May wait some seconds for the broker. */
    public static void close(Channel channel) {
        try {
            channel.abort();
        } catch (IOException | RuntimeException ignored) {
            // It is closed on our side either way.
        }
    }

    /** Gathers this thread's writes until {@link #uncork()}, which must come before any call that awaits an answer. */
    public void cork() {
        socket.cork();
    }

    public void uncork() {
        try {
            socket.uncork();
        } catch (IOException broken) {
            drop("writing", broken);
        }
    }

    /** Drops the connection at once. Use it whenever a write or a call has left its state unknown. */
    public void kill() {
        socket.kill();
    }

    /** As {@link #kill()}, with a reason for health and the log. */
    public void drop(String reason) {
        if (isOpen()) {
            droppedFor = reason;
        }
        kill();
    }

    /** As {@link #drop(String)}, after a failure while doing something. One that is not the network's is logged whole. */
    public void drop(String doing, Throwable cause) {
        try {
            drop(doing + " failed: " + FailureCauses.describe(cause));
        } finally {
            // Even if there is no memory for the reason.
            kill();
        }
        if (!(cause instanceof IOException || cause instanceof ShutdownSignalException)) {
            LoggerFactory.getLogger(OpenConnection.class)
                    .warn(
                            "Dropped the connection to {} because {} failed, and going on with a new one",
                            this,
                            doing,
                            cause);
        }
    }

    /** Why it ended: our own reason if we dropped it, or else what amqp-client reported. */
    String describeEnd(Throwable reported) {
        String reason = droppedFor;
        return reason == null ? FailureCauses.describe(reported) : reason;
    }

    /** Says goodbye if the broker listens, and takes a second at most. */
    public void close() {
        Future<?> cutOff = Threads.after(TimeUnit.MILLISECONDS.toNanos(CLOSE_MILLIS), this::kill);
        try {
            if (blockedBy == null) {
                connection.abort(CLOSE_MILLIS);
            }
        } catch (OutOfMemoryError noThread) {
            // amqp-client starts a thread to shut its channels down.
        } finally {
            cutOff.cancel(false);
            kill();
        }
    }

    @Override
    public String toString() {
        return address.toString();
    }

    /** The connection is healthy but has all the channels that it may. */
    public static final class NoChannelLeft extends IOException {
        private static final long serialVersionUID = 1;

        NoChannelLeft() {
            super("the connection has no channel left (channel_max)");
        }
    }
}
