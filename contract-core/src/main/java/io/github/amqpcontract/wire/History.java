package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.util.Optional;

/** Reads what earlier deliveries left in a message's headers. Any producer may have set them. */
public final class History {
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

    /** Only the worker's old copy builder calls this, and it goes with that class. */
    public static Encoded.Builder copy(Encoded received) {
        return MessageCopy.fresh(received);
    }
}
