package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the broker delivers each route's messages, by the contract's bindings. Immutable.
 *
 * <p>The router says where a key with placeholders <em>may</em> end, which is too much behind an alternate exchange. So this
 * picks one real key for each case that the bindings tell apart, and follows those.
 */
public final class RouteDeliveries {
    /**
     * A queue that gets a route's messages.
     *
     * @param field the source that takes them there, if the contract has one
     * @param condition which of them it gets, or empty for all
     */
    public record ReceivingQueue(String queue, String field, String condition) {}

    /** Stands for the words that no binding names. */
    private static final String OTHER_WORD = "\0";

    private final Topology topology;
    private final Router router;

    public RouteDeliveries(Topology topology) {
        this.topology = topology;
        this.router = new Router(
                topology.contractExchanges(),
                topology.contractQueues(),
                topology.contractBindings(),
                topology.routes());
    }

    public List<ReceivingQueue> receivers(Route<?> route) {
        List<List<String>> keys = keys(route.exchange(), Router.shape(route));
        Map<String, List<Router.Arrival>> byQueue = keys.stream()
                .flatMap(key -> router.arrivals(route.exchange(), key).stream())
                .collect(Collectors.groupingBy(each -> each.queue().name(), LinkedHashMap::new, Collectors.toList()));
        return byQueue.entrySet().stream()
                .map(queue -> new ReceivingQueue(
                        queue.getKey(), fields(route, queue.getValue()), condition(route, keys, queue.getValue())))
                .toList();
    }

    /** The steps that the route's messages take, as one set for each kind of key. */
    public List<Set<Router.Hop>> ways(Route<?> route) {
        return ways(route.exchange(), Router.shape(route)).toList();
    }

    /** The same for the messages that fail on a queue. */
    public List<Set<Router.Hop>> waysOfDeadLetters(Queue queue) {
        List<List<String>> known = router.deadLetterShapes(queue);
        List<List<String>> shapes = known.isEmpty() ? List.of(List.of(Topics.ANY)) : known;
        return router.deadLetterExchange(queue).stream()
                .flatMap(exchange -> shapes.stream().flatMap(shape -> ways(exchange, shape)))
                .distinct()
                .toList();
    }

    private Stream<Set<Router.Hop>> ways(Exchange exchange, List<String> shape) {
        return keys(exchange, shape).stream()
                .map(key -> router.hops(exchange, key))
                .distinct();
    }

    /** The first is the one that the fewest bindings match. */
    private List<List<String>> keys(Exchange exchange, List<String> shape) {
        Stream<List<String>> arriving =
                router.arrivals(exchange, shape).stream().map(Router.Arrival::shape);
        // A key that is passed on to an exchange with no queue for it does not go to the alternate either.
        Stream<List<String>> passedOn = topology.contractBindings().stream()
                .filter(binding -> binding.toExchange().isPresent())
                .flatMap(binding -> Router.through(binding, shape).stream());
        return Stream.concat(Stream.of(shape), Stream.concat(arriving, passedOn))
                .map(each -> replace(each, Topics.ANY, OTHER_WORD))
                .distinct()
                .toList();
    }

    private String condition(Route<?> route, List<List<String>> keys, List<Router.Arrival> arrivals) {
        List<List<String>> taken =
                arrivals.stream().map(Router.Arrival::shape).distinct().toList();
        List<List<String>> others =
                keys.stream().filter(key -> !taken.contains(key)).toList();
        String byKey = others.isEmpty()
                ? ""
                : others.contains(keys.get(0))
                        ? "only with the key " + show(taken)
                        : "except with the key " + show(others);
        boolean sure = taken.stream()
                .allMatch(key -> arrivals.stream()
                        .anyMatch(arrival ->
                                arrival.shape().equals(key) && !dependsOnHeaders(route.exchange(), arrival)));
        return sure ? byKey : byKey + (byKey.isEmpty() ? "" : ", and ") + "depending on its headers or a plugin";
    }

    private boolean dependsOnHeaders(Exchange start, Router.Arrival arrival) {
        return arrival.filtered()
                || router.hops(start, arrival.shape()).stream()
                        .map(Router.Hop::from)
                        .filter(from -> ExchangeTypes.isHeaders(from) || ExchangeTypes.isPlugin(from))
                        .filter(from -> !router.boundKeys(from).isEmpty())
                        .flatMap(from -> from.alternate().stream())
                        .anyMatch(alternate ->
                                router.arrivals(alternate, arrival.shape()).contains(arrival));
    }

    private String fields(Route<?> route, List<Router.Arrival> arrivals) {
        return arrivals.stream()
                .flatMap(arrival -> source(route, arrival).flatMap(topology::fieldName).stream())
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private Optional<Source<?>> source(Route<?> route, Router.Arrival arrival) {
        Encoded message = Encoded.builder(route.exchange().name(), String.join(".", arrival.shape()))
                .build();
        // That message has no headers, so a source that matches on them does not claim it.
        return topology.sourceOf(arrival.queue().name(), message)
                .or(() -> topology.sources().stream()
                        .filter(source -> source.queue().equals(arrival.queue())
                                && source.route().equals(route))
                        .findFirst());
    }

    private static String show(List<List<String>> keys) {
        return keys.stream()
                .map(key -> Topics.show(replace(key, OTHER_WORD, Topics.ANY)))
                .collect(Collectors.joining(" or "));
    }

    private static List<String> replace(List<String> words, String old, String replacement) {
        return words.stream().map(word -> word.equals(old) ? replacement : word).toList();
    }
}
