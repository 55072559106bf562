package io.github.amqpcontract.routing;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.wire.Replacement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a message's route by its exchange and key. Immutable. */
public final class RouteFinder {
    private final PatternIndex<Route<?>> byKey = new PatternIndex<>();

    public RouteFinder(List<Route<?>> routes) {
        routes.forEach(route -> patterns(route).forEach(pattern -> byKey.add(pattern, route)));
    }

    /** The schemas of the routes that have the message's exchange and could have its key. */
    public List<Schema<?>> schemasFor(Optional<String> exchange, String key) {
        List<String> words = Topics.words(key);
        return byKey.overlapping(words).stream()
                .filter(route -> patterns(route).anyMatch(pattern -> Topics.matches(pattern, words)))
                .filter(route -> exchange.map(route.exchange().name()::equals).orElse(true))
                .<Schema<?>>map(Route::schema)
                .distinct()
                .toList();
    }

    /** The routes on this one's exchange that could have one of its keys. */
    Stream<Route<?>> overlapping(Route<?> route) {
        return byKey.overlapping(pattern(route)).stream()
                .filter(other -> other.exchange().name().equals(route.exchange().name()));
    }

    /** A command that goes straight to its queue may have been addressed to the one that this replaces. */
    private static Stream<List<String>> patterns(Route<?> route) {
        return route instanceof Command<?> command
                        && command.bindings().isEmpty()
                        && command.queue().replaced().isPresent()
                ? Replacement.namesOf(command.queue()).map(Topics::words)
                : Stream.of(pattern(route));
    }

    private static List<String> pattern(Route<?> route) {
        return Router.shape(route).stream()
                .map(word -> word.equals(Topics.ANY) ? "*" : word)
                .toList();
    }
}
