package io.github.amqpcontract;

import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A link from an exchange to a queue or to another exchange. Subscriptions and commands bring their own; add further
 * ones as parts of the contract. Immutable.
 */
public final class Binding implements Part {
    private record Spec(
            Exchange exchange, Part destination, @Nullable String key, Map<String, Object> arguments) {}

    private final Spec spec;

    private Binding(Spec spec) {
        this.spec = spec;
    }

    /** Binds a queue. The key is a pattern on a topic exchange, and is ignored on fanout and headers exchanges. */
    public static Binding of(Exchange exchange, Queue queue, String key) {
        return link(exchange, Queue.orMissing(queue), key);
    }

    /** Binds an exchange, which then routes what matches the key by its own bindings. */
    public static Binding between(Exchange from, Exchange to, String key) {
        return link(from, Exchange.orMissing(to), key);
    }

    private static Binding link(Exchange exchange, Part destination, @Nullable String key) {
        Exchange from = Exchange.orMissing(exchange);
        boolean keyed = ExchangeTypes.routesByKey(from) || ExchangeTypes.isPlugin(from);
        return new Binding(new Spec(from, destination, keyed ? key : "", Map.of()));
    }

    /** Passes an argument. On a headers exchange: a header to match, or {@code x-match}. */
    public Binding argument(String name, Object value) {
        return arguments(Arguments.with(spec.arguments, name, value));
    }

    Binding arguments(Map<String, Object> arguments) {
        return new Binding(new Spec(spec.exchange, spec.destination, spec.key, arguments));
    }

    /** The exchange that messages come from. */
    public Exchange exchange() {
        return spec.exchange;
    }

    /** Where they go, if that is a queue. */
    public Optional<Queue> toQueue() {
        return spec.destination instanceof Queue queue ? Optional.of(queue) : Optional.empty();
    }

    /** Where they go, if that is an exchange. */
    public Optional<Exchange> toExchange() {
        return spec.destination instanceof Exchange exchange ? Optional.of(exchange) : Optional.empty();
    }

    public String key() {
        return Objects.toString(spec.key, "");
    }

    public Map<String, Object> arguments() {
        return spec.arguments;
    }

    boolean hasNullKey() {
        return spec.key == null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Binding that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }

    @Override
    public String toString() {
        return "binding from " + spec.exchange + " to " + spec.destination + " on \"" + key() + "\"";
    }
}
