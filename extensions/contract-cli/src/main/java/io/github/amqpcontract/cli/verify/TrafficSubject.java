package io.github.amqpcontract.cli.verify;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a line of the report is about: a source, or a route that no source of the contract receives.
 *
 * @param queue where its messages wait; none for such a route
 * @param bindings the last step of each way in; none on the default exchange
 * @param bridges the steps before those, at which a message may have been published
 * @param cases the schemas of the other routes that a sealed type receives
 */
public record TrafficSubject(
        String name,
        Optional<Queue> queue,
        List<Binding> bindings,
        List<Binding> bridges,
        Schema<?> schema,
        List<Schema<?>> cases) {

    public static List<TrafficSubject> of(Topology topology) {
        Map<String, Long> sourcesOnQueue = topology.sources().stream()
                .collect(Collectors.groupingBy(source -> source.queue().name(), Collectors.counting()));
        Map<String, List<Binding>> bindingsOfQueue = topology.contractBindings().stream()
                .filter(binding -> binding.toQueue().isPresent())
                .collect(Collectors.groupingBy(
                        binding -> binding.toQueue().orElseThrow().name()));
        Set<Route<?>> received = new HashSet<>();
        List<TrafficSubject> subjects = new ArrayList<>();
        for (Source<?> source : topology.sources()) {
            String queue = source.queue().name();
            received.add(source.route());
            received.addAll(topology.casesOf(source));
            subjects.add(new TrafficSubject(
                    name(topology, source),
                    Optional.of(source.queue()),
                    // A queue's only source gets all that arrives there.
                    sourcesOnQueue.getOrDefault(queue, 0L) == 1
                            ? bindingsOfQueue.getOrDefault(queue, List.of())
                            : source.bindings().stream()
                                    .filter(binding -> binding.toQueue().isPresent())
                                    .toList(),
                    source.bindings().stream()
                            .filter(binding -> binding.toQueue().isEmpty())
                            .toList(),
                    topology.schemaOf(source),
                    topology.casesOf(source).stream()
                            .<Schema<?>>map(Route::schema)
                            .toList()));
        }
        for (Route<?> route : topology.routes()) {
            if (!received.contains(route)) {
                String pattern = route.routingKey().replaceAll("(?<=^|\\.)\\{[^{}.]+}(?=\\.|$)", "*");
                subjects.add(new TrafficSubject(
                        name(topology, route),
                        Optional.empty(),
                        List.of(Binding.of(route.exchange(), Queue.classic("nobody"), pattern)),
                        List.of(),
                        topology.readerOf(route.schema()),
                        List.of()));
            }
        }
        return subjects;
    }

    private static String name(Topology topology, Part part) {
        return topology.fieldName(part).orElse(part.toString());
    }

    /** By its field, with or without its class, or by its queue. */
    public boolean isCalled(String wanted) {
        return name.equals(wanted) || name.endsWith("." + wanted) || isOn(wanted);
    }

    /** Whether this is the name of its queue, or of a partition of that. */
    boolean isOn(String queueName) {
        return queue.stream()
                .flatMap(own -> Stream.concat(Stream.of(own), own.partitions().stream()))
                .anyMatch(each -> each.name().equals(queueName));
    }

    /** Whether a message that was published so would come here. */
    boolean receives(Encoded message) {
        return message.exchange().isEmpty()
                ? bindings.isEmpty() && isOn(message.routingKey())
                : Stream.concat(bindings.stream(), bridges.stream())
                        .anyMatch(binding -> BindingFilters.passes(binding, message));
    }
}
