package io.github.amqpcontract.routing;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a message's route by its exchange and key. Immutable. */
public final class RouteFinder {
    private final PatternIndex<Route<?>> byKey = new PatternIndex<>();

    public RouteFinder(List<Route<?>> routes) {
        routes.forEach(route -> byKey.add(pattern(route), route));
    }

    /** The schemas of the routes that have the message's exchange and could have its key. */
    public List<Schema<?>> schemasFor(Optional<String> exchange, String key) {
        List<String> words = Topics.words(key);
        return byKey.overlapping(words).stream()
                .filter(route -> Topics.matches(pattern(route), words))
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

    private static List<String> pattern(Route<?> route) {
        return Router.shape(route).stream()
                .map(word -> word.equals(Topics.ANY) ? "*" : word)
                .toList();
    }
}
