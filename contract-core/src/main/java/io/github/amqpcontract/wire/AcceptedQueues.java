package io.github.amqpcontract.wire;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The arguments with which a queue may already stand on the broker and still be the contract's. The broker refuses to
 * change them, so the start, {@code drift} and {@code diff} take such a queue as it is. The forms differ only in their
 * delivery limit.
 */
public final class AcceptedQueues {
    private AcceptedQueues() {}

    /** Every accepted table for one of {@link Topology#queues()}, beginning with its own. */
    public static List<Map<String, Object>> arguments(Topology topology, Queue declared) {
        List<Map<String, Object>> forms = new ArrayList<>(List.of(declared.arguments()));
        Queue given = topology.contractQueue(declared.name()).orElse(null);
        if (given == null || !QueueTypes.isQuorum(declared)) {
            return forms;
        }
        Object stated = given.arguments().get(Arguments.DELIVERY_LIMIT);
        if (stated instanceof Number limit && limit.longValue() < 0) {
            // RabbitMQ 3 is sent this in place of -1, and its broker may have been upgraded since.
            forms.add(withLimit(declared, Integer.MAX_VALUE));
        } else if (countsRequeues(topology, given)) {
            // The TypeScript library adds this limit in 3.0.0-beta.8, and none in beta.5.
            long attempts = given.retry().maxRetries() + 1L;
            if (stated == null) {
                forms.add(withLimit(declared, attempts));
            } else if (stated.equals(attempts)) {
                Map<String, Object> unlimited = new TreeMap<>(declared.arguments());
                unlimited.remove(Arguments.DELIVERY_LIMIT);
                forms.add(unlimited);
            }
        } else if (stated == null
                && !topology.isCompatibleWithTypeScript()
                && (given.deadLetterExchange().isPresent() || given.dropsPoison())) {
            forms.add(withLimit(declared, BrokerQueues.EARLIER_LIMIT));
        }
        return forms.stream().distinct().toList();
    }

    /** Whether the queue has the delivery limit that earlier releases gave to one that stated none. */
    public static boolean hasEarlierDefault(Queue queue) {
        return queue.arguments().get(Arguments.DELIVERY_LIMIT) instanceof Number limit
                && limit.longValue() == BrokerQueues.EARLIER_LIMIT;
    }

    /** Whether retries on this queue are requeues that the broker counts, as a TypeScript worker makes them. */
    public static boolean countsRequeues(Topology topology, Queue queue) {
        return topology.isCompatibleWithTypeScript()
                && QueueTypes.isQuorum(queue)
                && queue.retry().maxRetries() > 0
                && queue.retry().delayAfter(1).isZero();
    }

    private static Map<String, Object> withLimit(Queue queue, long limit) {
        return Arguments.with(queue.arguments(), Arguments.DELIVERY_LIMIT, limit);
    }
}
