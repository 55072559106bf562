package io.github.amqpcontract.routing;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which of the sources on a queue a message belongs to. Immutable. */
public final class SourceMatcher {
    private final Map<String, List<Source<?>>> sourcesByQueue = new HashMap<>();
    private final Map<String, PatternIndex<SourcePattern>> patternsByQueue = new HashMap<>();
    private final Set<List<String>> boundExchangeAndQueue = new HashSet<>();

    public SourceMatcher(List<Source<?>> sources, List<Binding> bindings) {
        for (Source<?> source : sources) {
            String queue = source.queue().name();
            sourcesByQueue.computeIfAbsent(queue, unused -> new ArrayList<>()).add(source);
            PatternIndex<SourcePattern> patterns =
                    patternsByQueue.computeIfAbsent(queue, unused -> new PatternIndex<>());
            SourcePattern.of(source).forEach(pattern -> patterns.add(pattern.pattern(), pattern));
        }
        for (Binding binding : bindings) {
            binding.toQueue()
                    .ifPresent(queue ->
                            boundExchangeAndQueue.add(List.of(binding.exchange().name(), queue.name())));
        }
    }

    /** See {@link io.github.amqpcontract.Topology#sourceOf}. */
    public Optional<Source<?>> sourceOf(String queue, Encoded message) {
        List<Source<?>> sources = sourcesByQueue.getOrDefault(queue, List.of());
        if (sources.size() == 1) {
            return Optional.of(sources.get(0));
        }
        List<String> key = Topics.words(History.firstKey(message));
        Optional<String> exchange = History.firstExchange(message);
        List<SourcePattern> byKey = patterns(queue, key).stream()
                .filter(pattern -> Topics.matches(pattern.pattern(), key))
                .toList();
        List<Source<?>> matching = on(exchange, byKey.stream());
        if (matching.isEmpty() && exchange.isPresent() && !exchange.get().isEmpty()) {
            // It came through an exchange upstream of the source's: a sender's bridge, or one with an alternate.
            matching = on(
                    exchange.filter(name -> boundExchangeAndQueue.contains(List.of(name, queue))),
                    byKey.stream().filter(pattern -> !ExchangeTypes.isDefault(pattern.exchange())));
        }
        return matching.size() == 1 ? Optional.of(matching.get(0)) : Optional.empty();
    }

    /** The sources on the same queue, declared before this one, that one message could belong to as well. */
    public List<Source<?>> earlierOverlapping(Source<?> source) {
        return SourcePattern.of(source).stream()
                .flatMap(own -> patterns(source.queue().name(), own.pattern()).stream()
                        .takeWhile(other -> !other.source().equals(source))
                        .filter(other ->
                                other.exchange().name().equals(own.exchange().name())))
                .<Source<?>>map(SourcePattern::source)
                .distinct()
                .toList();
    }

    /** For each source, the contract's routes whose messages it gets whatever their headers. */
    public Map<Source<?>, Set<Route<?>>> routesBySource(Router router) {
        Map<Source<?>, Set<Route<?>>> routes = new HashMap<>();
        sourcesByQueue.forEach((queue, sources) -> {
            for (Router.Inflow inflow : router.inflows(sources.get(0).queue())) {
                if (!inflow.arrival().filtered()) {
                    for (Source<?> source : sources.size() == 1 ? sources : receivers(queue, inflow)) {
                        routes.computeIfAbsent(source, unused -> new LinkedHashSet<>())
                                .addAll(inflow.routes());
                    }
                }
            }
        });
        return routes;
    }

    private List<Source<?>> receivers(String queue, Router.Inflow inflow) {
        return on(
                Optional.of(inflow.exchange().name()),
                patterns(queue, inflow.arrival().shape()).stream());
    }

    private List<SourcePattern> patterns(String queue, List<String> overlapping) {
        PatternIndex<SourcePattern> patterns = patternsByQueue.get(queue);
        return patterns == null ? List.of() : patterns.overlapping(overlapping);
    }

    /** The sources of the patterns that are on this exchange, or on any if it is not known. */
    private static List<Source<?>> on(Optional<String> exchange, Stream<SourcePattern> patterns) {
        return patterns.filter(pattern ->
                        exchange.map(pattern.exchange().name()::equals).orElse(true))
                .<Source<?>>map(SourcePattern::source)
                .distinct()
                .toList();
    }
}
