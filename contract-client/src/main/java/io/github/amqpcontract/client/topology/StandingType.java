package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.BrokerWording;
import io.github.amqpcontract.client.connection.BrokerWording.Difference;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds out whether a queue stands on the broker with another type. The broker names only the first argument that differs, and
 * compares the type last. So this gives way on each argument in turn, which changes nothing on a queue that exists.
 */
final class StandingType {
    private static final Pattern VALUE = Pattern.compile("'([^']*)'");

    private StandingType() {}

    /** Empty if the type is the contract's, or cannot be told. */
    static Optional<String> ifAnother(BrokerCalls calls, Queue queue, AMQP.Channel.Close refusal) throws IOException {
        Map<String, Object> arguments = new HashMap<>(queue.arguments());
        Set<String> givenUp = new HashSet<>();
        Difference difference = BrokerWording.difference(refusal).orElse(null);
        while (difference != null && difference.argument().startsWith("x-") && givenUp.add(difference.argument())) {
            Matcher theirs = VALUE.matcher(difference.theirs());
            String value = theirs.find() ? theirs.group(1) : null;
            if (difference.argument().equals(Arguments.QUEUE_TYPE)) {
                return Optional.of(value == null ? QueueTypes.CLASSIC : value)
                        .filter(type -> !type.equals(queue.type()));
            }
            arguments.compute(difference.argument(), (name, ours) -> value == null ? null : typed(value));
            difference = calls.attempt(TopologyDeclarer.declaring(queue, arguments))
                    .flatMap(BrokerWording::difference)
                    .orElse(null);
        }
        return Optional.empty();
    }

    private static Object typed(String value) {
        if (value.matches("-?\\d{1,18}")) {
            return Long.valueOf(value);
        }
        return value.matches("true|false") ? Boolean.valueOf(value) : value;
    }
}
