package io.github.amqpcontract.tools.document;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a service does with its contract.
 *
 * @param publishes the names of its routes' fields; null to go by the contract's own fields
 * @param handles the names of its sources' fields, or of their queues; null for every source
 */
public record ServiceRoles(
        String name,
        @Nullable List<String> publishes,
        @Nullable List<String> handles) {

    public List<Problem> problems(Topology topology) {
        List<Problem> problems = new ArrayList<>();
        if (name.isBlank()) {
            problems.add(Problem.of("service", "it has no name."));
        }
        unknown(
                "publishes",
                "route",
                publishes,
                topology.routes().stream().map(route -> name(topology, route)),
                problems);
        unknown(
                "handles",
                "source",
                handles,
                topology.sources().stream().flatMap(source -> names(topology, source)),
                problems);
        return problems;
    }

    private static void unknown(
            String option, String kind, @Nullable List<String> given, Stream<String> names, List<Problem> problems) {
        List<String> known = names.distinct().sorted().toList();
        for (String name : Objects.requireNonNullElse(given, List.<String>of())) {
            if (!known.contains(name)) {
                problems.add(Problem.of(
                        option, "\"" + name + "\" is no " + kind + " of the contract, which has " + known + "."));
            }
        }
    }

    ServiceEntry entry(Topology topology, Function<Route<?>, String> idOf) {
        return new ServiceEntry(
                name,
                topology.routes().stream()
                        .filter(route ->
                                publishes == null ? isOwn(topology, route) : publishes.contains(name(topology, route)))
                        .map(idOf)
                        .sorted()
                        .toList(),
                topology.sources().stream()
                        .filter(source ->
                                handles == null || names(topology, source).anyMatch(handles::contains))
                        .flatMap(source -> Stream.concat(Stream.of(source.route()), topology.casesOf(source).stream())
                                .map(route -> new ServiceEntry.Handled(
                                        idOf.apply(route), source.queue().name())))
                        .distinct()
                        .sorted(Comparator.comparing(ServiceEntry.Handled::route)
                                .thenComparing(ServiceEntry.Handled::queue))
                        .toList());
    }

    /** An event that is in the contract only because a subscription needs it is someone else's to publish. */
    private static boolean isOwn(Topology topology, Route<?> route) {
        return topology.fieldName(route).isPresent()
                || !(route instanceof Event<?>)
                || topology.sources().stream()
                        .noneMatch(source -> source.route().equals(route));
    }

    private static String name(Topology topology, Route<?> route) {
        return fieldName(topology, route).orElse(MessageComponents.name(route.schema()));
    }

    private static Stream<String> names(Topology topology, Source<?> source) {
        return Stream.concat(
                fieldName(topology, source).stream(), Stream.of(source.queue().name()));
    }

    /** Without the name of its class. */
    static Optional<String> fieldName(Topology topology, Part part) {
        return topology.fieldName(part).map(field -> field.substring(field.lastIndexOf('.') + 1));
    }
}
