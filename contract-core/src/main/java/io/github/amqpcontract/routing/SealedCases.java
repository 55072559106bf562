package io.github.amqpcontract.routing;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.wire.History;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The routes that a subscription of a sealed type receives as cases of that type. Their bodies do not say which case
 * they are, so the key has to. Immutable.
 */
public final class SealedCases {
    private final Route<?> own;
    private final List<Route<?>> cases;
    private final RouteFinder finder;

    private SealedCases(Route<?> own, List<Route<?>> cases) {
        this.own = own;
        this.cases = cases;
        this.finder = new RouteFinder(
                Stream.concat(cases.stream(), Stream.<Route<?>>of(own)).toList());
    }

    /** Empty unless some of the routes that the source receives are cases of its type. */
    public static Optional<SealedCases> of(Source<?> source, Collection<Route<?>> received) {
        List<Route<?>> cases =
                received.stream().filter(route -> isCase(route, source)).toList();
        return cases.isEmpty() ? Optional.empty() : Optional.of(new SealedCases(source.route(), cases));
    }

    public static boolean isCase(Route<?> route, Source<?> source) {
        Class<?> whole = source.schema().type();
        Class<?> member = route.schema().type();
        return source instanceof Subscription<?>
                && whole != null
                && member != null
                && whole != member
                && whole.isSealed()
                && whole.isAssignableFrom(member);
    }

    public List<Route<?>> routes() {
        return cases;
    }

    /** The routes that a message with one of this route's keys could belong to as well, and that read it differently. */
    public List<Route<?>> confusableWith(Route<?> route) {
        return finder.overlapping(route)
                .filter(other -> !other.schema().equals(route.schema()))
                .toList();
    }

    /** The schema of the route that a message was first published on. */
    public Result<Schema<?>, ValidationError> schemaOf(Encoded message) {
        String key = History.firstKey(message);

        Optional<String> exchange = History.firstExchange(message);
        List<Schema<?>> schemas = finder.schemasFor(exchange, key);
        if (schemas.size() == 1) {
            return Result.ok(schemas.get(0));
        }
        return Result.err(ValidationError.of(
                "routingKey",
                "\"" + key + "\""
                        + exchange.map(name -> " on exchange \"" + name + "\"").orElse("") + " belongs to "
                        + (schemas.isEmpty() ? "no event" : "several events")
                        + " of the contract, so it does not say which "
                        + own.schema().type().getSimpleName() + " this is"));
    }
}
