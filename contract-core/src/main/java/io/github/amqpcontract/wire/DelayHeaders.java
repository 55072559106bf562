package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.util.regex.Pattern;

/** What a delayed message carries while it waits, and how that is taken off again. */
public final class DelayHeaders {
    static final String PREFIX = "x-amqp-contract-delay-";

    /** The exchange that the message is for. */
    static final String EXCHANGE = PREFIX + "exchange";

    /** When it is due, in epoch milliseconds. Nothing is routed by it. */
    public static final String DUE = PREFIX + "due";

    private static final Pattern LEVEL = Pattern.compile(".*\\.(queue-)?delay-(\\d+ms|due)");

    private DelayHeaders() {}

    public static boolean isDelayed(Encoded message) {
        return message.headers().containsKey(EXCHANGE);
    }

    /** The exchange that the message was published for, if the given one is only a level that it passed. */
    public static String exchangeBehind(Encoded message, String exchange) {
        return History.text(message, EXCHANGE)
                .filter(first -> isLevel(exchange))
                .orElse(exchange);
    }

    static boolean isLevel(String name) {
        return LEVEL.matcher(name).matches();
    }

    /** A delivery that has come down the levels, as it would be had it been published just now. */
    public static Encoded asIfUndelayed(Encoded delivery) {
        if (!isDelayed(delivery) || !isLevel(delivery.exchange())) {
            return delivery;
        }
        Encoded.Builder plain =
                delivery.toBuilder().to(exchangeBehind(delivery, delivery.exchange()), delivery.routingKey());
        plain.removeHeader(Names.DEATHS);
        delivery.headers().keySet().stream()
                .filter(MessageCopy::isOfAnEarlierWait)
                .forEach(plain::removeHeader);
        return plain.build();
    }
}
