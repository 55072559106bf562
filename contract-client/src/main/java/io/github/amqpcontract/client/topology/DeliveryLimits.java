package io.github.amqpcontract.client.topology;

import io.github.amqpcontract.Queue;
import java.util.LinkedHashMap;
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
        return brokerVersion.matches("([4-9]|[1-9]\\d+)\\..*") ? queue.arguments() : forRabbitMq3(queue);
    }

    static Map<String, Object> forRabbitMq3(Queue queue) {
        if (!(queue.arguments().get(ARGUMENT) instanceof Number limit && limit.longValue() < 0)) {
            return queue.arguments();
        }
        Map<String, Object> arguments = new LinkedHashMap<>(queue.arguments());
        arguments.put(ARGUMENT, NEVER_REACHED);
        return arguments;
    }
}
