package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads and clears what earlier deliveries left in a message's headers. Any producer may have set them. */
public final class History {
    /** On a copy, these would route it again, make the broker see a cycle, or describe an earlier death. */
    private static final Set<String> STALE = Set.of(
            "CC",
            "BCC",
            Names.DEATHS,
            "x-delivery-count",
            "x-acquired-count",
            Names.STREAM_OFFSET,
            Names.PUBLISH_SEQUENCE,
            Names.FAILED_QUEUE,
            Names.FAILURE_KIND,
            Names.FAILED_ATTEMPTS,
            Names.FAILED_AT);

    private static final List<String> STALE_PREFIXES = List.of("x-first-death-", "x-last-death-");

    private History() {}

    /** The failed attempts so far. Anything but a positive number counts as none. */
    public static int retries(Encoded message) {
        return count(message, Names.RETRY_COUNT);
    }

    public static int count(Encoded message, String header) {
        return message.headers().get(header) instanceof Number count
                ? (int) Math.max(0, Math.min(count.longValue(), Integer.MAX_VALUE - 1))
                : 0;
    }

    public static Optional<String> text(Encoded message, String header) {
        return message.headers().get(header) instanceof String text ? Optional.of(text) : Optional.empty();
    }

    /**
     * The key that a delivery was first published with. Copies come back through the default exchange; on a message
     * from any other, the header was only passed along.
     */
    public static String firstKey(Encoded delivery) {
        return delivery.exchange().isEmpty()
                ? text(delivery, Names.ORIGINAL_KEY).filter(Text::isShort).orElse(delivery.routingKey())
                : delivery.routingKey();
    }

    /** The exchange that a delivery was first published to. A TypeScript worker's copy does not say. */
    public static Optional<String> firstExchange(Encoded delivery) {
        return delivery.exchange().isEmpty()
                        && text(delivery, Names.ORIGINAL_KEY).isPresent()
                ? text(delivery, Names.ORIGINAL_EXCHANGE).filter(Text::isShort)
                : Optional.of(delivery.exchange());
    }

    /** Starts a copy of a received message that is safe to publish: persistent, mandatory and never expiring. */
    public static Encoded.Builder copy(Encoded received) {
        Encoded.Builder copy = received.toBuilder()
                .userId(null)
                .expiration(null)
                .persistent(true)
                .mandatory(true);
        for (String name : received.headers().keySet()) {
            if (name != null && (STALE.contains(name) || STALE_PREFIXES.stream().anyMatch(name::startsWith))) {
                copy.removeHeader(name);
            }
        }
        received.userId().ifPresent(user -> copy.header(Names.ORIGINAL_USER, user));
        return copy;
    }
}
