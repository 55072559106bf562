package io.github.amqpcontract.client.confirm;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.PendingPublishes.Instruction;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.SharedBodies;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the window's messages to their channels, and tells the window what the broker answers. A write can block for as
 * long as the broker stops reading, so this has a thread of its own. Whoever holds {@code writing} may write, and use the
 * other fields. Only that thread ever waits for it.
 */
final class PublishWriter {
    private static final Executor THREADS = Threads.pool("publisher");
    private static final long AFTER_ERROR_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Each exchange has its own, because the broker closes a channel over one bad publish. */
    private record ConfirmChannel(Channel channel, UnconfirmedPublishes unconfirmed) {}

    private final PublishWindow window;
    private final Supplier<@Nullable OpenConnection> writableConnection;
    private final Consumer<OpenConnection> afterReconnect;
    private final UnaryOperator<Encoded> beforeWrite;
    private final ReentrantLock writing = new ReentrantLock();
    private final Map<Object, ConfirmChannel> channels = new HashMap<>();
    private @Nullable OpenConnection lastConnection;

    PublishWriter(
            PublishWindow window,
            Supplier<@Nullable OpenConnection> writableConnection,
            Consumer<OpenConnection> afterReconnect,
            UnaryOperator<Encoded> beforeWrite) {
        this.window = window;
        this.writableConnection = writableConnection;
        this.afterReconnect = afterReconnect;
        this.beforeWrite = beforeWrite;
    }

    /** To be called once, before any write. */
    void start(OpenConnection first) {
        lastConnection = first;
        THREADS.execute(this::run);
    }

    /** Ends only when the window has closed. */
    private void run() {
        boolean open = true;
        while (open) {
            try {
                open = writeOnce();
            } catch (RuntimeException | Error unexpected) {
                // Memory is short, most likely, so nothing is logged. Health tells if no write succeeds for long.
                LockSupport.parkNanos(AFTER_ERROR_NANOS);
            }
        }
    }

    /** Admits and writes a message on the calling thread, if the socket is sure to take it without blocking. */
    boolean writeIfQuiet(PendingPublish pending) {
        if (!writing.tryLock()) {
            return false;
        }
        try {
            OpenConnection connection = lastConnection;
            ConfirmChannel channel = channels.get(pending.channelKey());
            if (connection == null
                    || channel == null
                    || !channel.channel.isOpen()
                    || !connection.takesWhenEmpty(pending.bytes)
                    || !window.admitIfQuiet(pending)) {
                return false;
            }
            try {
                write(pending, channel);
            } catch (IOException | RuntimeException | Error broken) {
                abandon(connection, broken);
            }
            return true;
        } finally {
            writing.unlock();
        }
    }

    /** False once the window has closed. */
    private boolean writeOnce() {
        OpenConnection connection = window.awaitWork(writableConnection);
        // The thread is ours alone, and a stray interrupt would fail every call to the broker.
        Thread.interrupted();
        writing.lock();
        try {
            if (connection == null) {
                // The connection may be shared, and outlive us.
                channels.values().forEach(open -> OpenConnection.discard(open.channel));
                return false;
            }
            try {
                if (connection != lastConnection) {
                    lastConnection = connection;
                    channels.clear();
                    afterReconnect.accept(connection);
                }
                writeAll(connection);
            } catch (IOException | RuntimeException | Error broken) {
                abandon(connection, broken);
            }
            return true;
        } finally {
            writing.unlock();
        }
    }

    /** Half a command may be on the wire. Ending the connection settles everything that was written. */
    private static void abandon(OpenConnection connection, Throwable broken) {
        connection.drop("publishing", broken);
    }

    /** Writes all that is waiting in one go, and flushes as soon as nothing is. */
    private void writeAll(OpenConnection connection) throws IOException {
        connection.cork();
        try {
            for (PendingPublish next = window.next();
                    next != null && connection.isOpen() && connection.blockedBy() == null;
                    next = window.next()) {
                ConfirmChannel channel = channels.get(next.channelKey());
                if (channel != null && channel.channel.isOpen()) {
                    write(next, channel);
                } else {
                    connection.uncork();
                    openChannel(connection, next);
                    connection.cork();
                }
            }
        } finally {
            connection.uncork();
        }
    }

    private void openChannel(OpenConnection connection, PendingPublish first) throws IOException {
        channels.values().removeIf(old -> !old.channel.isOpen());
        try {
            Channel channel = connection.openChannel();
            channel.confirmSelect();
            if (first.replies != null) {
                first.replies.listenOn(channel);
            }
            UnconfirmedPublishes unconfirmed = new UnconfirmedPublishes(first.channelKey());
            listen(channel, unconfirmed);
            channels.put(first.channelKey(), new ConfirmChannel(channel, unconfirmed));
        } catch (IOException failure) {
            if (!(failure instanceof OpenConnection.NoChannelLeft)
                    && FailureCauses.channelClose(failure).isEmpty()) {
                throw failure;
            }
            String words = FailureCauses.describe(failure);
            window.apply(state -> state.channelRefused(first, words, System.nanoTime()));
        }
    }

    private void listen(Channel channel, UnconfirmedPublishes unconfirmed) {
        channel.addReturnListener(message -> returned(unconfirmed, message));
        channel.addConfirmListener(
                (sequence, multiple) -> window.confirmed(unconfirmed, sequence, multiple, true),
                (sequence, multiple) -> window.confirmed(unconfirmed, sequence, multiple, false));
        window.apply(state -> state.channelOpened(unconfirmed));
        channel.addShutdownListener(signal -> {
            ChannelEnd end = endOf(signal);
            window.apply(state -> state.channelClosed(unconfirmed, end, System.nanoTime()));
        });
    }

    private void returned(UnconfirmedPublishes unconfirmed, Return message) {
        Map<String, Object> headers = message.getProperties().getHeaders();
        Long sequence = headers != null && headers.get(Names.PUBLISH_SEQUENCE) instanceof Long given ? given : null;
        String words = Text.printable("it reached no queue (" + message.getReplyText() + ") from exchange \""
                + message.getExchange() + "\" with key \"" + message.getRoutingKey() + "\"");
        window.apply(
                state -> unconfirmed.returned(sequence, message.getProperties().getMessageId(), words));
    }

    private static ChannelEnd endOf(ShutdownSignalException signal) {
        ChannelEnd.Cause cause = FailureCauses.channelClose(signal)
                .map(close -> close.getReplyCode() == AMQP.PRECONDITION_FAILED
                        ? ChannelEnd.Cause.MESSAGE
                        : ChannelEnd.Cause.DESTINATION)
                .orElse(ChannelEnd.Cause.CONNECTION);
        return new ChannelEnd(cause, FailureCauses.describe(signal));
    }

    private void write(PendingPublish pending, ConfirmChannel on) throws IOException {
        long sequence = on.channel.getNextPublishSeqNo();
        Instruction instruction = window.checkOut(pending, on.unconfirmed, sequence);
        if (instruction == Instruction.SKIP) {
            return;
        }
        Encoded addressed = beforeWrite.apply(pending.message);
        Encoded message = instruction == Instruction.WRITE
                ? addressed
                : addressed.toBuilder().header(Names.PUBLISH_SEQUENCE, sequence).build();
        try {
            on.channel.basicPublish(
                    message.exchange(),
                    message.routingKey(),
                    message.isMandatory(),
                    MessageConversion.properties(message),
                    SharedBodies.of(message));
        } catch (AlreadyClosedException notWritten) {
            window.apply(state -> state.checkIn(pending, on.unconfirmed, sequence));
        } catch (IllegalArgumentException | ArithmeticException unencodable) {
            String words = FailureCauses.describe(unencodable);
            window.apply(state -> state.unencodable(pending, on.unconfirmed, sequence, words, System.nanoTime()));
            if (on.channel.getNextPublishSeqNo() != sequence) {
                // Older amqp-clients count before they encode, so confirms would now go to the wrong messages.
                channels.remove(pending.channelKey());
                OpenConnection.discard(on.channel);
            }
        }
    }
}
