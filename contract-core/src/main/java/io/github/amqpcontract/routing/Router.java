package io.github.amqpcontract.routing;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Follows keys through a contract's bindings and alternate exchanges, as the broker would. Thread-safe. */
public final class Router {
    /** Keys of this shape reach the queue; {@code filtered} if that also depends on their headers or on a plugin. */
    public record Arrival(Queue queue, List<String> shape, boolean filtered) {}

    /** One step on a message's way, to a queue or to another exchange. */
    public record Hop(Exchange from, Part to) {}

    /** An arrival, with the routes that it holds for. They have one exchange and one shape of key. */
    record Inflow(Exchange exchange, List<Route<?>> routes, Arrival arrival) {}

    private record Origin(Exchange exchange, List<String> shape) {}

    private record Visit(String exchange, List<String> shape, boolean filtered) {}

    /** What one search has come across. */
    private record Walk(Set<Visit> seen, Set<Arrival> arrivals, Set<Hop> hops) {}

    private final Map<String, PatternIndex<Binding>> bindingsByExchange = new HashMap<>();
    private final Map<Queue, List<Binding>> bindingsByQueue = new HashMap<>();
    private final Map<Queue, List<Inflow>> inflows = new HashMap<>();
    private final Map<Origin, List<Arrival>> followed = new ConcurrentHashMap<>();
    private final Map<String, Exchange> exchanges = new HashMap<>();
    private final Map<String, Queue> queues = new HashMap<>();

    public Router(List<Exchange> exchanges, List<Queue> queues, List<Binding> bindings, List<Route<?>> routes) {
        exchanges.forEach(exchange -> this.exchanges.putIfAbsent(exchange.name(), exchange));
        queues.forEach(queue -> this.queues.putIfAbsent(queue.name(), queue));
        for (Binding binding : bindings) {
            bindingsByExchange
                    .computeIfAbsent(binding.exchange().name(), unused -> new PatternIndex<>())
                    .add(pattern(binding), binding);
            binding.toQueue()
                    .ifPresent(queue -> bindingsByQueue
                            .computeIfAbsent(queue, unused -> new ArrayList<>())
                            .add(binding));
        }
        Map<Origin, List<Route<?>>> byOrigin = new LinkedHashMap<>();
        for (Route<?> route : routes) {
            if (ExchangeTypes.isDefault(route.exchange()) && route instanceof Command<?> command) {
                addInflow(List.of(route), new Arrival(command.queue(), shape(route), false));
            } else {
                byOrigin.computeIfAbsent(new Origin(route.exchange(), shape(route)), unused -> new ArrayList<>())
                        .add(route);
            }
        }
        byOrigin.forEach((origin, alike) ->
                arrivals(origin.exchange, origin.shape).forEach(arrival -> addInflow(alike, arrival)));
    }

    private void addInflow(List<Route<?>> routes, Arrival arrival) {
        inflows.computeIfAbsent(arrival.queue, unused -> new ArrayList<>())
                .add(new Inflow(routes.get(0).exchange(), routes, arrival));
    }

    /** The route's key, with {@link Topics#ANY} for each placeholder. */
    public static List<String> shape(Route<?> route) {
        if (ExchangeTypes.isDefault(route.exchange())) {
            return Topics.words(route.routingKey());
        }
        return KeyTemplate.parse(route.routingKey()).words().stream()
                .map(word -> word.placeholder() ? Topics.ANY : word.text())
                .toList();
    }

    /** The keys that a binding lets through, as a topic pattern. */
    static List<String> pattern(Binding binding) {
        return ExchangeTypes.routesByKey(binding.exchange()) ? Topics.words(binding.key()) : List.of("#");
    }

    /** The shapes within this one that pass the binding. */
    public static Set<List<String>> through(Binding binding, List<String> shape) {
        return Topics.narrow(shape, pattern(binding));
    }

    /** Where any key of this shape can end. */
    public List<Arrival> arrivals(Exchange exchange, List<String> shape) {
        return followed.computeIfAbsent(
                new Origin(exchange, shape), unused -> List.copyOf(walk(exchange, shape).arrivals));
    }

    /** Every step that a key of this shape can take, also those that lead to no queue. */
    public Set<Hop> hops(Exchange exchange, List<String> shape) {
        return walk(exchange, shape).hops;
    }

    private Walk walk(Exchange exchange, List<String> shape) {
        Walk walk = new Walk(new HashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        follow(exchange, shape, false, walk);
        return walk;
    }

    /** What the contract's routes send to a queue. */
    List<Inflow> inflows(Queue queue) {
        return inflows.getOrDefault(queue, List.of());
    }

    /** Whether every key of this shape reaches a queue. */
    public boolean covers(Exchange exchange, List<String> shape) {
        return arrivals(exchange, shape).stream()
                .anyMatch(arrival -> arrival.shape().equals(shape));
    }

    private void follow(Exchange exchange, List<String> shape, boolean filtered, Walk walk) {
        if (!walk.seen.add(new Visit(exchange.name(), shape, filtered))) {
            return;
        }
        if (exchange.name().isEmpty()) {
            Optional.ofNullable(queues.get(String.join(".", shape)))
                    .ifPresent(queue -> step(exchange, queue, shape, filtered, walk));
            return;
        }
        boolean allMatched = false;
        PatternIndex<Binding> bindings = bindingsByExchange.get(exchange.name());
        for (Binding binding : bindings == null ? List.<Binding>of() : bindings.overlapping(shape)) {
            boolean conditional = ExchangeTypes.isPlugin(exchange)
                    || (ExchangeTypes.isHeaders(exchange)
                            && !binding.arguments().isEmpty());
            for (List<String> passed : through(binding, shape)) {
                allMatched |= passed.equals(shape) && !conditional;
                binding.toQueue().ifPresent(queue -> step(exchange, queue, passed, filtered || conditional, walk));
                binding.toExchange().ifPresent(next -> step(exchange, next, passed, filtered || conditional, walk));
            }
        }
        if (!allMatched) {
            alternate(exchange).ifPresent(alternate -> step(exchange, alternate, shape, filtered, walk));
        }
    }

    private void step(Exchange from, Part to, List<String> shape, boolean filtered, Walk walk) {
        walk.hops.add(new Hop(from, to));
        if (to instanceof Queue queue) {
            walk.arrivals.add(new Arrival(queue, shape, filtered));
        } else if (to instanceof Exchange next) {
            follow(next, shape, filtered, walk);
        }
    }

    private Optional<Exchange> alternate(Exchange exchange) {
        return exchange.arguments().get(Arguments.ALTERNATE_EXCHANGE) instanceof String name
                ? exchange.alternate()
                        .filter(given -> given.name().equals(name))
                        .or(() -> Optional.ofNullable(exchanges.get(name)))
                : exchange.alternate();
    }

    /** All the ways by which the contract routes to its queues, apart from the commands that name a queue. */
    QueueEntrances entrances() {
        QueueEntrances entrances = new QueueEntrances();
        bindingsByExchange.values().forEach(bindings -> bindings.values().forEach(entrances::add));
        for (Exchange exchange : exchanges.values()) {
            alternate(exchange).ifPresent(alternate -> entrances.addAlternate(exchange.name(), alternate.name()));
        }
        for (Queue queue : queues.values()) {
            bindingsForCopies(queue).forEach(entrances::add);
            // Such a dead letter looks like a retry, and names the exchange that led to the queue where it failed.
            if (deadLetterExchange(queue)
                    .filter(exchange -> exchange.name().isEmpty())
                    .isPresent()) {
                queue.deadLetterKey().ifPresent(entrances::addOpen);
            }
            if (queue.isExisting() || queue.replaced().filter(Queue::isExisting).isPresent()) {
                entrances.addOpen(queue.name());
            }
        }
        return entrances;
    }

    /** The keys and patterns that are bound to an exchange. */
    public List<String> boundKeys(Exchange exchange) {
        PatternIndex<Binding> bindings = bindingsByExchange.get(exchange.name());
        return bindings == null
                ? List.of()
                : bindings.values().stream().map(Binding::key).distinct().toList();
    }

    /** A queue's dead-letter exchange. One that a raw argument names is given as the contract declares it, if it does. */
    public Optional<Exchange> deadLetterExchange(Queue queue) {
        return queue.deadLetterExchange()
                .map(exchange -> ExchangeTypes.isUnknown(exchange)
                        ? exchanges.getOrDefault(exchange.name(), exchange)
                        : exchange);
    }

    /** The keys under which a queue's dead letters are published. */
    public List<List<String>> deadLetterShapes(Queue queue) {
        if (queue.deadLetterKey().isPresent()) {
            return List.of(Topics.words(queue.deadLetterKey().get()));
        }
        return Stream.concat(
                        inflows(queue).stream().map(inflow -> inflow.arrival.shape),
                        bindingsByQueue.getOrDefault(queue, List.of()).stream()
                                .filter(binding -> ExchangeTypes.routesByKey(binding.exchange()))
                                .flatMap(binding -> Topics.samples(pattern(binding)).stream()))
                .distinct()
                .toList();
    }

    /** The queues that take a queue's dead letters. */
    public List<Queue> deadLetterQueues(Queue queue) {
        List<List<String>> known = deadLetterShapes(queue);
        List<List<String>> shapes = known.isEmpty() ? List.of(List.of(Topics.ANY)) : known;
        return deadLetterExchange(queue).stream()
                .flatMap(exchange -> shapes.stream().flatMap(shape -> arrivals(exchange, shape).stream()))
                .map(Arrival::queue)
                .distinct()
                .toList();
    }

    /**
     * A retry or a replay comes back under the queue's own name, and keeps that key if the broker then dead-letters it.
     * These bindings give that key a way to the dead-letter queues.
     */
    public Stream<Binding> bindingsForCopies(Queue queue) {
        return deadLetterExchange(queue).stream()
                .filter(exchange -> queue.deadLetterKey().isEmpty() && !queue.isStream())
                .filter(exchange -> !covers(exchange, Topics.words(queue.name())))
                .filter(ExchangeTypes::routesByKey)
                .flatMap(exchange -> deadLetterQueues(queue).stream()
                        .flatMap(letters -> BrokerQueues.standingFor(queue).stream()
                                .map(each -> Binding.of(exchange, letters, each.name()))));
    }
}
