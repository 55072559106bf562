package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.time.Instant;
import java.util.Optional;

/** What a delayed message carries while it waits, and how that is taken off again. */
public final class DelayHeaders {
    static final String PREFIX = "x-amqp-contract-delay-";

    /** The exchange that the message is for. */
    static final String EXCHANGE = PREFIX + "exchange";

    /** The key that it was published with. A {@code dead-letter-routing-key} policy replaces the one that it travels by. */
    static final String KEY = PREFIX + "key";

    /** Its route's key, with {@code *} for each placeholder. It chooses the route's due queue. */
    static final String ROUTE = PREFIX + "route";

    /** The milliseconds of the first level in which it waits. */
    static final String FIRST_LEVEL = PREFIX + "first";

    /** It is discarded, and not held, if it reaches no queue when it is due. */
    public static final String MAY_GO_UNROUTED = PREFIX + "unrouted";

    /** When it is due, in epoch milliseconds. Nothing is routed by it. */
    public static final String DUE = PREFIX + "due";

    /** That time on a delivery that says when it was published, so that its wait does not count as its age. */
    private static final String WAS_DUE = "x-amqp-contract-due-at";

    private DelayHeaders() {}

    public static boolean isDelayed(Encoded message) {
        return message.headers().containsKey(EXCHANGE);
    }

    public static Optional<Instant> due(Encoded message) {
        return message.headers().get(DUE) instanceof Number millis
                ? Optional.of(Instant.ofEpochMilli(millis.longValue()))
                : Optional.empty();
    }

    /** The exchange that the message was published for, if the given one is only a level that it passed. */
    public static String exchangeBehind(Encoded message, String exchange) {
        return History.text(message, EXCHANGE)
                .filter(first -> DelayNames.isPart(exchange))
                .orElse(exchange);
    }

    /** A delivery that has come down the levels, as it would be had it been published just now. */
    public static Encoded asIfUndelayed(Encoded delivery) {
        if (!isDelayed(delivery) || !hasOnlyWaited(delivery)) {
            return delivery;
        }
        Encoded.Builder plain = delivery.toBuilder().to(exchangeBehind(delivery, delivery.exchange()), key(delivery));
        plain.removeHeader(Names.DEATHS);
        delivery.headers().keySet().stream()
                .filter(MessageCopy::isOfAnEarlierWait)
                .forEach(plain::removeHeader);
        if (delivery.timestamp().isPresent()
                || delivery.headers().containsKey(TransitHeaders.PUBLISHED_AT)
                || delivery.headers().containsKey(TransitHeaders.ACCEPTED_AT)) {
            due(delivery).ifPresent(due -> plain.header(WAS_DUE, due.toEpochMilli()));
        }
        return plain.build();
    }

    static String key(Encoded message) {
        return History.text(message, KEY).orElse(message.routingKey());
    }

    /** The default exchange brings a command that goes straight to its queue, but also a dead letter that is moved back. */
    private static boolean hasOnlyWaited(Encoded delivery) {
        return delivery.exchange().isEmpty()
                ? "".equals(delivery.headers().get(EXCHANGE))
                        && DeathRecord.of(delivery).isEmpty()
                : DelayNames.isPart(delivery.exchange());
    }
}
