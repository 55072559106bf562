package io.github.amqpcontract.routing;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.History;
import io.vavr.Lazy;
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

    /** Only a worker needs them, and only of a contract that has passed its check. */
    private final Lazy<QueueEntrances> entrances;

    public SourceMatcher(List<Source<?>> sources, List<Binding> bindings, Router router) {
        this.entrances = Lazy.of(() -> {
            QueueEntrances all = router.entrances();
            sources.stream().filter(Command.class::isInstance).forEach(source -> all.addDirect(source.queue()));
            return all;
        });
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
            return reaches(sources.get(0), message) ? Optional.of(sources.get(0)) : Optional.empty();
        }
        List<String> key = Topics.words(History.firstKey(message));
        Optional<String> exchange = History.firstExchange(message);
        List<SourcePattern> byKey = patterns(queue, key).stream()
                .filter(pattern -> Topics.matches(pattern.pattern(), key))
                .toList();
        List<Source<?>> matching = on(exchange, byKey.stream());
        if (matching.isEmpty() && exchange.isPresent() && !exchange.get().isEmpty()) {
            // It may have come through an exchange upstream of the source's: a bridge, or one with an alternate.
            matching = on(
                    exchange.filter(name -> boundExchangeAndQueue.contains(List.of(name, queue))),
                    byKey.stream()
                            .filter(pattern -> !ExchangeTypes.isDefault(pattern.exchange())
                                    && reaches(pattern.source(), message)));
        }
        return matching.size() == 1 ? Optional.of(matching.get(0)) : Optional.empty();
    }

    /** False for a message that only a binding outside the contract explains, such as one that another release made. */
    private boolean reaches(Source<?> source, Encoded message) {
        return entrances.get().brings(source.queue().name(), message)
                || (source instanceof Command<?> command && mayBeBridged(command, message));
    }

    /** A sender's bridge is in the sender's contract alone, so only the key can tell such a message. */
    private boolean mayBeBridged(Command<?> command, Encoded message) {
        String exchange = History.firstExchange(message).orElse("");
        return !command.bindings().isEmpty()
                && !exchange.isEmpty()
                && !boundExchangeAndQueue.contains(
                        List.of(exchange, command.queue().name()))
                && Topics.matches(
                        Topics.words(KeyTemplate.parse(command.routingKey()).pattern()),
                        Topics.words(History.firstKey(message)));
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
