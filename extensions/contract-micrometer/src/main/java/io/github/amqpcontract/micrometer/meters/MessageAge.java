package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Sending;
import java.time.Instant;
import java.util.Optional;

/** Writes when a message was published, and reads how long ago that was. */
final class MessageAge {
    private static final String OURS = "x-published-at";

    /** RabbitMQ writes this one, if it is configured to. */
    private static final String BROKERS = "timestamp_in_ms";

    private MessageAge() {}

    /** It replaces a time that a handler has copied from another message, but not a component of the payload. */
    static Sending stamped(Sending message, long nowMillis) {
        boolean component = message.route()
                .filter(route -> route.schema().headerNames().contains(OURS))
                .isPresent();
        return component ? message : message.withHeader(OURS, nowMillis);
    }

    /** Zero if the producer's clock is ahead. Empty if the message does not say. */
    static Optional<Long> millis(Encoded message, long nowMillis) {
        return header(message, OURS)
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
