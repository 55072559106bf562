package io.github.amqpcontract;

import com.fasterxml.jackson.databind.Module;
import io.github.amqpcontract.routing.KeyTemplate;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An instruction for one queue. It is both published and handled. Immutable.
 *
 * @param <T> the payload
 */
public final class Command<T> implements Route<T>, Source<T> {
    private record Spec<T>(
            Exchange target,
            KeyTemplate key,
            Queue queue,
            Schema<T> schema,
            @Nullable Exchange bridge,
            RouteOptions options) {}

    private final Spec<T> spec;
    private final Descriptions notes;

    private Command(Spec<T> spec, Descriptions notes) {
        this.spec = spec;
        this.notes = notes;
    }

    /** A command, and the binding of its queue. The key may have placeholders, as an {@link Event}'s may. */
    public static <T> Command<T> of(Exchange exchange, String routingKey, Queue queue, Class<T> type) {
        return of(exchange, routingKey, queue, Schema.of(type));
    }

    /** As {@link #of(Exchange, String, Queue, Class)}, for a lenient schema or another format. */
    public static <T> Command<T> of(Exchange exchange, String routingKey, Queue queue, Schema<T> schema) {
        return new Command<>(
                new Spec<>(
                        Exchange.orMissing(exchange),
                        KeyTemplate.parse(routingKey),
                        Queue.orMissing(queue),
                        Schema.orMissing(schema),
                        null,
                        RouteOptions.NONE),
                Descriptions.NONE);
    }

    /** A command that goes straight to its queue, through the default exchange. It declares no exchange and no binding. */
    public static <T> Command<T> of(Queue queue, Class<T> type) {
        return of(queue, Schema.of(type));
    }

    /** As {@link #of(Queue, Class)}, for a lenient schema or another format. */
    public static <T> Command<T> of(Queue queue, Schema<T> schema) {
        Queue given = Queue.orMissing(queue);
        return new Command<>(
                new Spec<>(
                        Exchange.DEFAULT,
                        KeyTemplate.literal(given.name()),
                        given,
                        Schema.orMissing(schema),
                        null,
                        RouteOptions.NONE),
                Descriptions.NONE);
    }

    /** A command as a sender declares it who knows its exchange and key, but not its queue. It can only be published. */
    public static <T> ExternalCommand<T> external(Exchange exchange, String routingKey, Class<T> type) {
        return external(exchange, routingKey, Schema.of(type));
    }

    /** As {@link #external(Exchange, String, Class)}, for a lenient schema or another format. */
    public static <T> ExternalCommand<T> external(Exchange exchange, String routingKey, Schema<T> schema) {
        return ExternalCommand.of(
                Exchange.orMissing(exchange), KeyTemplate.parse(routingKey), Schema.orMissing(schema));
    }

    /** Publishes to an exchange of your own domain, which is bound to the command's exchange. */
    public Command<T> via(Exchange bridge) {
        return new Command<>(
                new Spec<>(spec.target, spec.key, spec.queue, spec.schema, Exchange.orMissing(bridge), spec.options),
                notes);
    }

    /**
     * Lets its messages be {@linkplain Outgoing#delay delayed} on the broker, by up to this long: from a second to 366 days.
     * The contract then declares one queue for each doubling of that time, beside the route's exchange, and one for the route.
     */
    public Command<T> delayable(Duration longest) {
        return with(spec.options.delayable(longest));
    }

    /**
     * Stamps each message with a hash of this component of its payload, so that a queue with
     * {@linkplain Queue#partitions(int) partitions} keeps equal values together and in order.
     */
    public Command<T> partitionedBy(String component) {
        return with(spec.options.partitionedBy(component));
    }

    private Command<T> with(RouteOptions options) {
        return new Command<>(new Spec<>(spec.target, spec.key, spec.queue, spec.schema, spec.bridge, options), notes);
    }

    /** Adds your own Jackson modules to the payload's JSON. */
    public Command<T> modules(Module... modules) {
        return new Command<>(
                new Spec<>(spec.target, spec.key, spec.queue, spec.schema.modules(modules), spec.bridge, spec.options),
                notes);
    }

    /** One line for generated documents. */
    public Command<T> summary(String summary) {
        return new Command<>(spec, notes.summary(summary));
    }

    /** A longer text for generated documents. */
    public Command<T> description(String description) {
        return new Command<>(spec, notes.description(description));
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
    public Queue queue() {
        return spec.queue;
    }

    @Override
    public Command<T> route() {
        return this;
    }

    @Override
    public List<Binding> bindings() {
        List<Binding> bindings = new ArrayList<>();
        if (spec.bridge != null) {
            bindings.add(Binding.between(spec.bridge, spec.target, spec.key.pattern()));
        }
        if (!ExchangeTypes.isDefault(spec.target)) {
            bindings.add(Binding.of(spec.target, spec.queue, spec.key.pattern()));
        }
        return List.copyOf(bindings);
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

    /** The same command as its handler's side declares it. */
    Command<T> unbridged() {
        return new Command<>(new Spec<>(spec.target, spec.key, spec.queue, spec.schema, null, spec.options), notes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Command<?> that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return Objects.hash(routingKey(), queue());
    }

    @Override
    public String toString() {
        return ExchangeTypes.isDefault(spec.target)
                ? "requests to " + queue()
                : "command \"" + routingKey() + "\" on " + exchange();
    }
}
