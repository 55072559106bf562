package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.wire.BodyInflation;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.stream.StreamCursor;
import io.github.amqpcontract.worker.stream.StreamProbe;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what the broker delivers into what the engine is given. It runs on the connection's reader thread. */
final class DeliveryIntake {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** About how many times larger a payload is than its JSON. */
    private static final int DECODED_GROWTH = 4;

    private static final int MOST_MEASURED = 1 << 20;

    /** The best ratio that deflate can reach. */
    private static final long MOST_INFLATION = 1_032;

    private final QueuePlan plan;
    private final Limits limits;
    private final MessageStore store;
    private final @Nullable StreamCursor cursor;
    private volatile boolean warnedOfPriority;

    DeliveryIntake(QueuePlan plan, Limits limits, MessageStore store, @Nullable StreamCursor cursor) {
        this.plan = plan;
        this.limits = limits;
        this.store = store;
        this.cursor = cursor;
    }

    InFlightDelivery<ReceivedMessage> take(
            ChannelConsumer channel, Envelope envelope, AMQP.BasicProperties properties, byte[] body)
            throws IOException {
        Encoded message = DelayHeaders.asIfUndelayed(
                MessageConversion.received(envelope.getExchange(), envelope.getRoutingKey(), properties, body));
        long offset = cursor == null ? 0 : StreamProbe.offset(message.headers());
        if (cursor != null) {
            cursor.delivered(offset);
        }
        boolean keyed = plan.policy().keyed();
        if (keyed && !warnedOfPriority && message.priority().orElse(0) > 0) {
            warnedOfPriority = true;
            LOG.warn(
                    "{} is consumed with orderedBy, and has a message with a priority. The broker may deliver such a message"
                            + " ahead of earlier ones with its key. Set no priority where order matters",
                    plan.queue());
        }
        int size = Math.max(body.length, inflatedSize(message));
        boolean keptDecoded = keyed && ReceivedMessage.isSmall(size);
        // On a first delivery, the header is whatever its producer copied. A classic queue sets none.
        int counted = envelope.isRedeliver() && QueueTypes.isQuorum(plan.queue())
                ? History.count(message, Names.DELIVERY_COUNT)
                : 0;
        int returns = envelope.isRedeliver() ? Math.max(1, counted) : 0;
        StoredMessage stored =
                store.store(message, body, keptDecoded ? (long) DECODED_GROWTH * size : 0, channel::isAlive);
        HandlerPipeline batch =
                plan.policy().flow().batch() == null ? null : plan.handlers().batchOf(message);
        boolean marked = Boolean.TRUE.equals(message.headers().get(Names.SUSPECT));
        var delivery = new InFlightDelivery<>(
                new ReceivedMessage(channel, message, stored, offset, returns > 0 || marked, size, batch != null),
                envelope.getDeliveryTag(),
                plan.policy().settle().firstAttempt(History.retries(message), counted),
                returns,
                marked);
        delivery.batchWith(batch);
        return delivery;
    }

    /** Every queue of the connection waits while we inflate, so a large body is given the most that it could come to. */
    private int inflatedSize(Encoded message) {
        int measured = BodyInflation.inflatedSize(message, MOST_MEASURED);
        return measured < MOST_MEASURED || !BodyInflation.isCompressed(message)
                ? measured
                : (int) Math.min(limits.maxBodyBytes(), MOST_INFLATION * message.bodySize());
    }
}
