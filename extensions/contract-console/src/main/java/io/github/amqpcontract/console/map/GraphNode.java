package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A route, an exchange or a queue on the map.
 *
 * @param parts the exchanges and queues on the broker that it stands for
 * @param keys the keys that it is sent with or bound on
 * @param replaces the queue whose place it takes
 * @param hasServices whether a deployed service can publish or handle it
 */
public record GraphNode(
        String id,
        String kind,
        String name,
        String title,
        String detail,
        List<NodeFact> facts,
        List<String> parts,
        List<String> keys,
        @Nullable String replaces,
        boolean hasServices,
        boolean countsConsumers,
        boolean hasDeadLetters) {
    /** One with no text is not shown. */
    record NodeFact(String label, String text) {}

    static GraphNode route(String name, String title, String detail, String key, List<NodeFact> facts) {
        return new GraphNode(
                routeId(name), "route", name, title, detail, facts, List.of(), List.of(key), null, true, false, false);
    }

    static GraphNode of(Exchange exchange) {
        String name = exchange.name();
        return plain(id(exchange), "exchange", name, exchange.type() + " exchange", List.of(name));
    }

    static GraphNode delay(MappedQueue queues) {
        List<String> parts = queues.all().map(Queue::name).toList();
        return plain(delayId(queues.name()), "queue", queues.name(), "not due yet", parts);
    }

    private static GraphNode plain(String id, String kind, String name, String detail, List<String> parts) {
        return new GraphNode(id, kind, name, name, detail, List.of(), parts, List.of(), null, false, false, false);
    }

    static String routeId(String name) {
        return "route:" + name;
    }

    static String queueId(String name) {
        return "queue:" + name;
    }

    static String delayId(String name) {
        return "delay:" + name;
    }

    static String id(Exchange exchange) {
        return "exchange:" + exchange.name();
    }
}
