package io.github.amqpcontract.tools.document;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a contract says about other systems. It stands in the manifest only if there is something to say.
 *
 * @param existing the exchanges and queues that someone else declares, each as {@code exchange NAME} or {@code queue NAME}
 * @param springTypeIds for each route's id, the class names that its messages carry for Spring AMQP
 */
public record Neighbours(List<String> existing, Map<String, List<String>> springTypeIds) {
    static final String KEY = "neighbours";
    static final Neighbours NONE = new Neighbours(List.of(), Map.of());

    static Neighbours of(Topology topology, Function<Route<?>, String> idOf) {
        List<String> existing = Stream.concat(
                        topology.exchanges().stream()
                                .filter(Exchange::isExisting)
                                .map(each -> "exchange " + each.name()),
                        topology.queues().stream().filter(Queue::isExisting).map(each -> "queue " + each.name()))
                .sorted()
                .toList();
        Map<String, List<String>> typeIds = new TreeMap<>();
        for (Route<?> route : topology.routes()) {
            if (topology.isCompatibleWithSpringAmqp() && route.schema().format().isEmpty()) {
                typeIds.merge(
                        idOf.apply(route),
                        classNames(route.schema().type()).sorted().toList(),
                        (some, more) -> Stream.concat(some.stream(), more.stream())
                                .distinct()
                                .sorted()
                                .toList());
            }
        }
        return new Neighbours(existing, typeIds);
    }

    private static Stream<String> classNames(Class<?> type) {
        return type.isSealed() && !type.isEnum()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(Neighbours::classNames)
                : Stream.of(type.getName());
    }

    /** {@code kind} is "exchange" or "queue". */
    public boolean isExisting(String kind, String name) {
        return existing.contains(kind + " " + name);
    }
}
