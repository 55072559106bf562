package io.github.amqpcontract.console.map;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.console.look.Look;
import io.github.amqpcontract.console.message.FailureText;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the broker has a memory or disk alarm. AMQP tells that only to a connection that publishes, so this
 * publishes on a connection of its own, in a transaction that it rolls back. No queue gets anything, and the broker counts
 * no unroutable message.
 *
 * <p>One look at a time uses the channel, and under an alarm it waits for the rollback. Thread-safe.
 */
final class AlarmProbe implements AutoCloseable {
    /** The reason is the broker's own, such as "low on memory", and null if there is no alarm. */
    record BrokerAlarm(@Nullable String reason) {}

    private final Connections connections;
    private final BackgroundLook<BrokerAlarm> look = new BackgroundLook<>(Duration.ofSeconds(3), this::probe);
    private volatile @Nullable PlainChannel channel;
    private volatile @Nullable String blockedBy;
    private volatile @Nullable IOException refusal;
    private volatile boolean closed;

    AlarmProbe(Connections connections) {
        this.connections = connections;
    }

    Look<BrokerAlarm> ask() {
        String reason = blockedBy;
        return reason == null ? look.ask() : new Look<>(new BrokerAlarm(reason), null);
    }

    private Result<BrokerAlarm, ?> probe() {
        IOException refused = refusal;
        if (refused != null) {
            return Result.defect(refused);
        }
        try {
            Channel open = open();
            open.basicPublish("", "amqp-contract.probe", null, new byte[0]);
            open.txRollback();
            return Result.ok(new BrokerAlarm(null));
        } catch (IOException | RuntimeException failure) {
            if (blockedBy != null) {
                // The rollback has timed out. The connection stays, to hear of the alarm's end.
                return Result.ok(new BrokerAlarm(blockedBy));
            }
            if (FailureText.of(failure).contains("ACCESS_REFUSED - ") && channel != null) {
                // It is not tried again, since each refusal is a line in the broker's log.
                refusal = new IOException("To see alarms, the user needs the write permission on amq.default.");
            }
            disconnect();
            return Result.defect(refusal == null ? failure : refusal);
        } finally {
            if (closed) {
                disconnect();
            }
        }
    }

    private Channel open() throws IOException {
        PlainChannel old = channel;
        if (old != null && old.channel().isOpen()) {
            return old.channel();
        }
        disconnect();
        Result<PlainChannel, ContractError> opened = PlainChannel.alone(connections);
        if (!opened.isOk()) {
            throw new IOException(FailureText.of(opened));
        }
        channel = opened.getOrThrow();
        Channel fresh = opened.getOrThrow().channel();
        fresh.getConnection().addBlockedListener(reason -> blockedBy = reason, () -> blockedBy = null);
        fresh.getConnection().addShutdownListener(cause -> blockedBy = null);
        fresh.txSelect();
        return fresh;
    }

    private void disconnect() {
        PlainChannel old = channel;
        channel = null;
        if (old != null) {
            old.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        look.close();
        disconnect();
    }
}
