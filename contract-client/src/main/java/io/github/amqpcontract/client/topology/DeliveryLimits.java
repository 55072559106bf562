package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.BrokerWording;
import io.github.amqpcontract.wire.AcceptedQueues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Spells "no delivery limit" for each broker. RabbitMQ 4 reads -1 that way. RabbitMQ 3 accepts -1 too, and then drops a
 * message at its first requeue, so it gets a limit that is never reached. Leaving the argument out would not do: the
 * queue would fall under the default of 20 when its broker is upgraded.
 */
public final class DeliveryLimits {
    private static final String ARGUMENT = "x-delivery-limit";
    private static final long NEVER_REACHED = Integer.MAX_VALUE;

    private DeliveryLimits() {}

    /** The arguments to declare the queue with on a broker of that version. */
    public static Map<String, Object> safeArguments(Queue queue, String brokerVersion) {
        return safe(queue.arguments(), brokerVersion);
    }

    /** Those, and then the others with which one of the topology's queues may already stand. */
    public static List<Map<String, Object>> forms(Topology topology, Queue queue, String brokerVersion) {
        return AcceptedQueues.arguments(topology, queue).stream()
                .map(arguments -> safe(arguments, brokerVersion))
                .distinct()
                .toList();
    }

    /** Whether the queue exists with another limit. The broker's text may be cut before it names the values. */
    public static boolean isAboutTheLimit(AMQP.Channel.Close refusal) {
        return BrokerWording.isAboutArgument(refusal, ARGUMENT);
    }

    private static Map<String, Object> safe(Map<String, Object> given, String brokerVersion) {
        if (!(given.get(ARGUMENT) instanceof Number limit && limit.longValue() < 0)
                || brokerVersion.matches("([4-9]|[1-9]\\d+)\\..*")) {
            return given;
        }
        Map<String, Object> arguments = new LinkedHashMap<>(given);
        arguments.put(ARGUMENT, NEVER_REACHED);
        return arguments;
    }
}
