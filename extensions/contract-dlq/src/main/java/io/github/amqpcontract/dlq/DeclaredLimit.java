package io.github.amqpcontract.dlq;

import com.rabbitmq.client.Connection;
import io.github.amqpcontract.wire.Arguments;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the broker lets on about a queue's delivery limit. AMQP cannot read a queue's arguments, but the refusal of a
 * declaration names the first that differs, with its value. That takes the configure permission, and shows no policy.
 */
enum DeclaredLimit {
    /** It is no quorum queue, or its limit is out of reach. */
    NONE,
    /** It was declared with a limit that letters can reach. */
    LOW,
    /** It has the broker's default or a policy's, or the user may not ask. */
    UNKNOWN;

    private static final long OUT_OF_REACH = 1_000;
    private static final int MOST_ARGUMENTS = 16;

    private static final Pattern DIFFERENCE = Pattern.compile(
            "(?s)inequivalent arg '([\\w-]+)' for queue .* but current is (?:the value '(.*)' of type '(\\w+)'|'(.*)'|none)$");

    static DeclaredLimit of(Connection connection, String queue) throws IOException {
        // No queue can have that locator, so this cannot create one. The broker compares it last.
        Map<String, Object> arguments =
                new HashMap<>(Map.of(Arguments.QUEUE_TYPE, "quorum", "x-queue-leader-locator", "none"));
        for (int tries = 0; tries < MOST_ARGUMENTS; tries++) {
            Matcher differs = DIFFERENCE.matcher(QueueProbes.refusalOfDeclaring(connection, queue, arguments));
            if (!differs.find()) {
                return UNKNOWN;
            }
            String name = differs.group(1);
            String value = differs.group(2);
            if (!name.startsWith("x-") || name.equals(Arguments.QUEUE_TYPE)) {
                return NONE;
            }
            if (value == null) {
                return UNKNOWN;
            }
            if (name.equals(Arguments.DELIVERY_LIMIT)) {
                return value.matches("\\d{1,9}") && Long.parseLong(value) < OUT_OF_REACH ? LOW : NONE;
            }
            arguments.put(name, typed(value, differs.group(3)));
        }
        return UNKNOWN;
    }

    private static Object typed(String value, String type) {
        if (type.equals("bool")) {
            return Boolean.valueOf(value);
        }
        return !type.equals("longstr") && value.matches("-?\\d{1,18}") ? (Object) Long.valueOf(value) : value;
    }
}
