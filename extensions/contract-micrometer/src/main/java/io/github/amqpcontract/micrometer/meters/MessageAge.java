package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Sending;
import io.github.amqpcontract.worker.telemetry.TraceHeaders;
import java.time.Instant;
import java.util.Optional;

/** Writes when a message was published, and reads how long it has been ready to be handled. */
final class MessageAge {
    private static final String OURS = "x-published-at";

    /** RabbitMQ writes this one, if it is configured to. */
    private static final String BROKERS = "timestamp_in_ms";

    /** The worker writes this one on a delayed message. */
    private static final String DUE = "x-amqp-contract-due-at";

    /** Only a copy, such as a retry or a replayed dead letter, comes through the default exchange with this header. */
    private static final String FIRST_KEY = "x-original-routing-key";

    private MessageAge() {}

    /** It replaces a time that a handler has copied from another message, but not a component of the payload. */
    static Sending stamped(Sending message, long nowMillis) {
        return TraceHeaders.stamped(message, OURS, nowMillis);
    }

    /** Zero if the producer's clock is ahead. Empty if the message does not say, or has waited elsewhere on purpose. */
    static Optional<Long> millis(Encoded message, long nowMillis) {
        if (message.exchange().isEmpty() && message.headers().containsKey(FIRST_KEY)) {
            return Optional.empty();
        }
        return header(message, DUE)
                .or(() -> header(message, OURS))
                .or(() -> header(message, BROKERS))
                .or(() -> message.timestamp().map(Instant::toEpochMilli).filter(published -> published > 0))
                .map(published -> Math.max(0, nowMillis - published));
    }

    private static Optional<Long> header(Encoded message, String name) {
        return message.headers().get(name) instanceof Long published && published > 0
                ? Optional.of(published)
                : Optional.empty();
    }
}
