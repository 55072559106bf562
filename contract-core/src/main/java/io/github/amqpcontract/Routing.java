package io.github.amqpcontract;

import io.github.amqpcontract.routing.Topics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows keys through a contract's bindings and alternate exchanges, as the broker would. */
final class Routing {
    /** Keys of this shape reach the queue; {@code filtered} if that also depends on their headers. */
    record Arrival(Queue queue, List<String> shape, boolean filtered) {}

    private record Visit(String exchange, List<String> shape, boolean filtered) {}

    private final Inventory inventory;
    private final Map<String, List<Binding>> bindings;

    Routing(Inventory inventory) {
        this.inventory = inventory;
        this.bindings = inventory.bindings().stream()
                .collect(Collectors.groupingBy(binding -> binding.exchange().name()));
    }

    static KeyTemplate key(Route<?> route) {
        return route instanceof Event<?> event ? event.key() : ((Command<?>) route).key();
    }

    static List<String> shape(Route<?> route) {
        if (route.exchange().isDefault()) {
            return Topics.words(route.routingKey());
        }
        return key(route).words().stream()
                .map(word -> word.placeholder() ? Topics.ANY : word.text())
                .toList();
    }

    /** The shapes within this one that pass the binding. */
    static Set<List<String>> through(Binding binding, List<String> shape) {
        return binding.exchange().routesByKey() ? Topics.narrow(shape, Topics.words(binding.key())) : Set.of(shape);
    }

    List<Arrival> arrivals(Route<?> route) {
        if (route.exchange().isDefault() && route instanceof Command<?> command) {
            return List.of(new Arrival(command.queue(), shape(route), false));
        }
        return arrivals(route.exchange(), shape(route));
    }

    /** Where any key of this shape can end. */
    List<Arrival> arrivals(Exchange exchange, List<String> shape) {
        Set<Arrival> arrivals = new LinkedHashSet<>();
        follow(exchange, shape, false, new HashSet<>(), arrivals);
        return List.copyOf(arrivals);
    }

    /** Whether every key of this shape reaches a queue. */
    boolean covers(Exchange exchange, List<String> shape) {
        return arrivals(exchange, shape).stream()
                .anyMatch(arrival -> arrival.shape().equals(shape));
    }

    private void follow(Exchange exchange, List<String> shape, boolean filtered, Set<Visit> seen, Set<Arrival> found) {
        if (!seen.add(new Visit(exchange.name(), shape, filtered))) {
            return;
        }
        boolean allMatched = false;
        for (Binding binding : bindings.getOrDefault(exchange.name(), List.of())) {
            boolean byHeaders = exchange.type().equals(Exchange.HEADERS)
                    && !binding.arguments().isEmpty();
            for (List<String> passed : through(binding, shape)) {
                allMatched |= passed.equals(shape) && !byHeaders;
                binding.toQueue().ifPresent(queue -> found.add(new Arrival(queue, passed, filtered || byHeaders)));
                binding.toExchange().ifPresent(next -> follow(next, passed, filtered || byHeaders, seen, found));
            }
        }
        if (!allMatched) {
            exchange.alternate().ifPresent(alternate -> follow(alternate, shape, filtered, seen, found));
        }
    }

    /** The keys under which a queue's dead letters are published. */
    List<List<String>> deadLetterShapes(Queue queue) {
        if (queue.deadLetterKey().isPresent()) {
            return List.of(Topics.words(queue.deadLetterKey().get()));
        }
        List<List<String>> shapes = new ArrayList<>();
        inventory.routes().stream()
                .flatMap(route -> arrivals(route).stream())
                .filter(arrival -> arrival.queue().equals(queue))
                .forEach(arrival -> shapes.add(arrival.shape()));
        inventory.bindings().stream()
                .filter(binding -> binding.destination().equals(queue)
                        && binding.exchange().routesByKey())
                .forEach(binding -> shapes.addAll(Topics.samples(Topics.words(binding.key()))));
        return shapes.stream().distinct().toList();
    }

    /** The queues that take a queue's dead letters. */
    List<Queue> deadLetterQueues(Queue queue) {
        List<List<String>> known = deadLetterShapes(queue);
        List<List<String>> shapes = known.isEmpty() ? List.of(List.of(Topics.ANY)) : known;
        return queue.deadLetterExchange().stream()
                .flatMap(exchange -> shapes.stream().flatMap(shape -> arrivals(exchange, shape).stream()))
                .map(Arrival::queue)
                .distinct()
                .toList();
    }

    /**
     * A retry or a replay comes back under the queue's own name, and keeps that key if the broker then dead-letters it.
     * These bindings give that key a way to the dead-letter queues.
     */
    Stream<Binding> bindingsForCopies(Queue queue) {
        return queue.deadLetterExchange().stream()
                .filter(exchange -> queue.deadLetterKey().isEmpty() && !queue.isStream())
                .filter(exchange -> !covers(exchange, Topics.words(queue.name())))
                .filter(Exchange::routesByKey)
                .flatMap(exchange ->
                        deadLetterQueues(queue).stream().map(letters -> Binding.of(exchange, letters, queue.name())));
    }
}
