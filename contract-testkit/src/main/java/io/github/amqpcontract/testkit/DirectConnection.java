package io.github.amqpcontract.testkit;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.testkit.broker.BrokerEndpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A plain connection past the fault proxy, opened when first needed and again after it has died. Guarded by its own
 * monitor.
 */
final class DirectConnection implements AutoCloseable {
    private static final int RPC_TIMEOUT_MILLIS = 30_000;
    private static final int CLOSE_TIMEOUT_MILLIS = 1_000;

    private final ConnectionFactory factory = new ConnectionFactory();
    private final AtomicBoolean returned = new AtomicBoolean();
    private volatile @Nullable Connection connection;
    private @Nullable Channel channel;

    interface Step<T> {
        T run(Channel channel) throws IOException, TimeoutException, InterruptedException;
    }

    interface Action {
        void run(Channel channel) throws IOException, TimeoutException, InterruptedException;
    }

    DirectConnection(BrokerEndpoint endpoint, String virtualHost) {
        factory.setHost(endpoint.host());
        factory.setPort(endpoint.port());
        factory.setUsername(endpoint.user());
        factory.setPassword(endpoint.password());
        factory.setVirtualHost(virtualHost);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setChannelRpcTimeout(RPC_TIMEOUT_MILLIS);
        factory.setMaxInboundMessageBodySize(Integer.MAX_VALUE);
        factory.setThreadFactory(work -> {
            var thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
        });
    }

    synchronized <T> T call(String action, Step<T> step) {
        try {
            return step.run(channel());
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            throw new AssertionError("Could not " + action + ": " + (e.getCause() == null ? e : e.getCause()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while trying to " + action + ".", e);
        }
    }

    void run(String description, Action action) {
        call(description, open -> {
            action.run(open);
            return open;
        });
    }

    /** The number of ready messages, or empty if there is no such queue. */
    Optional<Long> depth(String queue) {
        return onQueue(queue, open -> count(open, queue));
    }

    /** Empty if there is no such queue. */
    Optional<AMQP.Queue.DeclareOk> counts(String queue) {
        return onQueue(queue, open -> QueueCounts.await(open, queue));
    }

    boolean hasExchange(String name) {
        return unlessMissing("look for exchange \"" + name + "\"", open -> open.exchangeDeclarePassive(name))
                .isPresent();
    }

    /** Removes up to this many ready messages, or gives empty if there is no such queue. */
    Optional<List<Encoded>> take(String queue, int most) {
        // On 3.10, a get from a quorum queue that is still being declared closes the connection. Counting does not.
        return onQueue(queue, open -> count(open, queue) == 0 ? List.of() : get(open, queue, most, true));
    }

    /** Reads up to this many ready messages and puts them back, which counts as a delivery. */
    List<Encoded> peek(String queue, int most) {
        return onQueue(queue, open -> {
                    try (Channel borrower = open.getConnection().createChannel()) {
                        return get(borrower, queue, most, false);
                    }
                })
                .orElse(List.of());
    }

    void publish(Encoded message, Duration timeout) {
        run("publish " + message, open -> {
            returned.set(false);
            if (open.getNextPublishSeqNo() == 0) {
                open.confirmSelect();
            }
            AMQP.BasicProperties properties = MessageConversion.properties(message);
            open.basicPublish(
                    message.exchange(), message.routingKey(), message.isMandatory(), properties, message.body());
            if (!open.waitForConfirms(Math.max(1, timeout.toMillis()))) {
                throw new IOException("the broker nacked it");
            }
            if (returned.get()) {
                throw new IOException("it reached no queue. Is the contract declared?");
            }
        });
    }

    @Override
    public void close() {
        Connection current = connection;
        if (current != null) {
            current.abort(CLOSE_TIMEOUT_MILLIS);
        }
    }

    private static long count(Channel channel, String queue) throws IOException {
        return Integer.toUnsignedLong(QueueCounts.await(channel, queue).getMessageCount());
    }

    private <T> Optional<T> onQueue(String queue, Step<T> step) {
        return unlessMissing("read queue \"" + queue + "\"", step);
    }

    private <T> Optional<T> unlessMissing(String action, Step<T> step) {
        return call(action, open -> {
            try {
                return Optional.of(step.run(open));
            } catch (IOException e) {
                if (e.getCause() instanceof ShutdownSignalException signal
                        && signal.getReason() instanceof AMQP.Channel.Close close
                        && close.getReplyCode() == AMQP.NOT_FOUND) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    private static List<Encoded> get(Channel channel, String queue, int most, boolean remove) throws IOException {
        List<Encoded> messages = new ArrayList<>();
        while (messages.size() < most) {
            GetResponse got = channel.basicGet(queue, remove);
            if (got == null) {
                break;
            }
            Envelope envelope = got.getEnvelope();
            messages.add(MessageConversion.received(
                    envelope.getExchange(), envelope.getRoutingKey(), got.getProps(), got.getBody()));
        }
        return messages;
    }

    private Channel channel() throws IOException, TimeoutException {
        Connection current = connection;
        if (current == null || !current.isOpen()) {
            current = factory.newConnection("testkit direct");
            connection = current;
            channel = null;
        }
        if (channel == null || !channel.isOpen()) {
            channel = current.createChannel();
            channel.addReturnListener(message -> returned.set(true));
        }
        return channel;
    }
}
