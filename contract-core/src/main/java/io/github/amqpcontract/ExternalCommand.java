package io.github.amqpcontract;

import com.fasterxml.jackson.databind.Module;
import io.github.amqpcontract.routing.KeyTemplate;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A command whose queue is declared elsewhere, made by {@link Command#external}. It declares its exchange and no queue.
 * Publishing it fails as {@code UNROUTABLE} until its handler's side has bound one. Immutable.
 *
 * @param <T> the payload
 */
public final class ExternalCommand<T> implements Route<T> {
    private record Spec<T>(
            Exchange target,
            KeyTemplate key,
            Schema<T> schema,
            @Nullable Exchange bridge,
            RouteOptions options) {}

    private final Spec<T> spec;
    private final Descriptions notes;

    private ExternalCommand(Spec<T> spec, Descriptions notes) {
        this.spec = spec;
        this.notes = notes;
    }

    static <T> ExternalCommand<T> of(Exchange target, KeyTemplate key, Schema<T> schema) {
        return new ExternalCommand<>(new Spec<>(target, key, schema, null, RouteOptions.NONE), Descriptions.NONE);
    }

    /** Publishes to an exchange of your own domain, which is bound to the command's exchange. */
    public ExternalCommand<T> via(Exchange bridge) {
        return new ExternalCommand<>(
                new Spec<>(spec.target, spec.key, spec.schema, Exchange.orMissing(bridge), spec.options), notes);
    }

    /**
     * Lets its messages be {@linkplain Outgoing#delay delayed} on the broker, by up to this long: from a second to 366 days.
     * The contract then declares one queue for each doubling of that time, beside the route's exchange, and one for the route.
     */
    public ExternalCommand<T> delayable(Duration longest) {
        return with(spec.options.delayable(longest));
    }

    /**
     * Stamps each message with a hash of this component of its payload, so that a queue with
     * {@linkplain Queue#partitions(int) partitions} keeps equal values together and in order.
     */
    public ExternalCommand<T> partitionedBy(String component) {
        return with(spec.options.partitionedBy(component));
    }

    private ExternalCommand<T> with(RouteOptions options) {
        return new ExternalCommand<>(new Spec<>(spec.target, spec.key, spec.schema, spec.bridge, options), notes);
    }

    /** Adds your own Jackson modules to the payload's JSON. */
    public ExternalCommand<T> modules(Module... modules) {
        return new ExternalCommand<>(
                new Spec<>(spec.target, spec.key, spec.schema.modules(modules), spec.bridge, spec.options), notes);
    }

    /** One line for generated documents. */
    public ExternalCommand<T> summary(String summary) {
        return new ExternalCommand<>(spec, notes.summary(summary));
    }

    /** A longer text for generated documents. */
    public ExternalCommand<T> description(String description) {
        return new ExternalCommand<>(spec, notes.description(description));
    }

    /** The binding from the exchange given to {@link #via} to the command's own. */
    public Optional<Binding> bridge() {
        return Optional.ofNullable(spec.bridge).map(bridge -> Binding.between(bridge, spec.target, spec.key.pattern()));
    }

    @Override
    public Exchange exchange() {
        return spec.bridge == null ? spec.target : spec.bridge;
    }

    @Override
    public String routingKey() {
        return spec.key.text();
    }

    @Override
    public Schema<T> schema() {
        return spec.schema;
    }

    @Override
    public boolean allowsUnrouted() {
        return false;
    }

    @Override
    public Optional<Duration> longestDelay() {
        return spec.options.longestDelay();
    }

    @Override
    public Optional<String> partitionKey() {
        return spec.options.partitionKey();
    }

    @Override
    public Optional<String> summary() {
        return Optional.ofNullable(notes.summary());
    }

    @Override
    public Optional<String> description() {
        return Optional.ofNullable(notes.description());
    }

    @Override
    public Outgoing<T> message(T payload) {
        return Outgoing.of(this, spec.key, payload);
    }

    KeyTemplate key() {
        return spec.key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ExternalCommand<?> that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return Objects.hash(routingKey(), exchange());
    }

    @Override
    public String toString() {
        return "command \"" + routingKey() + "\" on " + exchange();
    }
}
