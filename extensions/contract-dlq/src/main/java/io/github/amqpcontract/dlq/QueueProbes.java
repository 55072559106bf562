package io.github.amqpcontract.dlq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** AMQP cannot ask what a queue is like. These requests change nothing, and the broker's answer gives it away. */
final class QueueProbes {
    private interface Probe {
        void send(Channel channel) throws IOException;
    }

    private QueueProbes() {}

    /** Only a stream accepts a consumer with an offset, and it loses nothing by it. */
    static boolean isStream(Connection connection, String queue) throws IOException {
        return refusalOfAnOffset(connection, queue).isEmpty();
    }

    /** True only on the broker's word that the queue is not auto-delete. A quorum queue never is. */
    static boolean outlivesItsConsumers(Connection connection, String queue) throws IOException {
        return refusalOfAnOffset(connection, queue).orElse("").endsWith("of queue type rabbit_quorum_queue")
                || refusalOfAutoDelete(connection, queue)
                        .orElse("")
                        .startsWith("PRECONDITION_FAILED - inequivalent arg 'auto_delete'");
    }

    private static Optional<String> refusalOfAnOffset(Connection connection, String queue) throws IOException {
        return refusal(connection, channel -> {
            channel.basicQos(1);
            channel.basicConsume(queue, false, Map.of(Names.STREAM_OFFSET, "next"), new DefaultConsumer(channel));
        });
    }

    /** It needs the configure permission. No queue can have that length, so this cannot create one. */
    private static Optional<String> refusalOfAutoDelete(Connection connection, String queue) throws IOException {
        return refusal(
                connection, channel -> channel.queueDeclare(queue, true, false, true, Map.of("x-max-length", -1)));
    }

    /** The caller gives an argument that no queue can have. It needs the configure permission. */
    static String refusalOfDeclaring(Connection connection, String queue, Map<String, Object> arguments)
            throws IOException {
        return refusal(connection, channel -> channel.queueDeclare(queue, true, false, false, arguments))
                .orElse("");
    }

    /** The broker's words, or empty if it agreed. */
    private static Optional<String> refusal(Connection connection, Probe probe) throws IOException {
        Channel channel = connection.createChannel();
        if (channel == null) {
            throw new IOException("the connection has no channel left (channel_max)");
        }
        try {
            probe.send(channel);
            return Optional.empty();
        } catch (IOException refused) {
            if (!connection.isOpen()) {
                throw refused;
            }
            return Optional.of(
                    refused.getCause() instanceof ShutdownSignalException signal
                                    && signal.getReason() instanceof AMQP.Channel.Close close
                            ? close.getReplyText()
                            : "");
        } finally {
            channel.abort();
        }
    }
}
