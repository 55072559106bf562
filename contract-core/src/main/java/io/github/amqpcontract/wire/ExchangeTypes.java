package io.github.amqpcontract.wire;

import io.github.amqpcontract.Exchange;
import java.util.Set;

/** The values of {@link Exchange#type()}, and what each means for routing. */
public final class ExchangeTypes {
    public static final String TOPIC = "topic";
    public static final String DIRECT = "direct";
    public static final String FANOUT = "fanout";
    public static final String HEADERS = "headers";

    /** The broker's nameless exchange, which routes to the queue that the key names. */
    public static final String DEFAULT = "default";

    /** Stands in for a null, for the check to report. */
    public static final String MISSING = "missing";

    /** An exchange that a raw argument names. The contract may declare it elsewhere, or not at all. */
    public static final String UNKNOWN = "unknown";

    private static final Set<String> OURS = Set.of(TOPIC, DIRECT, FANOUT, HEADERS, DEFAULT, MISSING, UNKNOWN);

    private ExchangeTypes() {}

    public static boolean isMissing(Exchange exchange) {
        return exchange.type().equals(MISSING);
    }

    public static boolean isDefault(Exchange exchange) {
        return exchange.type().equals(DEFAULT);
    }

    public static boolean isTopic(Exchange exchange) {
        return exchange.type().equals(TOPIC);
    }

    public static boolean isHeaders(Exchange exchange) {
        return exchange.type().equals(HEADERS);
    }

    public static boolean routesByKey(Exchange exchange) {
        return isTopic(exchange) || exchange.type().equals(DIRECT);
    }

    public static boolean isUnknown(Exchange exchange) {
        return exchange.type().equals(UNKNOWN);
    }

    /** Whether a plugin routes for it, in a way that we cannot follow. */
    public static boolean isPlugin(Exchange exchange) {
        return !OURS.contains(exchange.type());
    }
}
