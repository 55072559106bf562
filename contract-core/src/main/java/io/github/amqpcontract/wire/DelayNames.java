package io.github.amqpcontract.wire;

import java.util.regex.Pattern;

/** Tells the exchanges and queues of {@link DelayLevels} by their names, and those that earlier releases declared. */
public final class DelayNames {
    private static final String ANY_PREFIX = ".*\\.(queue-)?delay-";
    private static final String EARLIER = "[1-9]\\d*ms|due|discard";
    private static final String ANY =
            "(" + EARLIER + "|entrance|admission|levels|level-\\d+ms|routes|due-.*|0ms|sink|stranded)";

    private static final Pattern PART = Pattern.compile(ANY_PREFIX + ANY);
    private static final Pattern ENDING = Pattern.compile(ANY);
    private static final Pattern ENTRANCE = Pattern.compile(ANY_PREFIX + "entrance");
    private static final Pattern EARLIER_PART = Pattern.compile(ANY_PREFIX + "(" + EARLIER + ")");

    private DelayNames() {}

    /** How the names begin for a route. Its key counts only on the default exchange, where it is a queue's name. */
    public static String prefix(String exchange, String routingKey) {
        if (exchange.isEmpty()) {
            return routingKey + ".queue-delay-";
        }
        // The broker reserves names that begin with "amq.".
        return (exchange.startsWith("amq.") ? "amq-" + exchange.substring("amq.".length()) : exchange) + ".delay-";
    }

    /** The exchange that a route's delayed messages are published to. */
    static String entrance(String exchange, String routingKey) {
        return prefix(exchange, routingKey) + "entrance";
    }

    public static boolean isPart(String name) {
        return PART.matcher(name).matches();
    }

    public static boolean isPartOf(String prefix, String name) {
        return name.startsWith(prefix)
                && ENDING.matcher(name.substring(prefix.length())).matches();
    }

    public static boolean isEntrance(String name) {
        return ENTRANCE.matcher(name).matches();
    }

    /** Nothing declares these any more, and messages may still wait in them. */
    public static boolean isOfEarlierLayout(String name) {
        return EARLIER_PART.matcher(name).matches();
    }
}
