package io.github.amqpcontract;

import com.fasterxml.jackson.databind.Module;
import io.github.amqpcontract.routing.KeyTemplate;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fact that is published for whoever subscribes. Immutable.
 *
 * @param <T> the payload
 */
public final class Event<T> implements Route<T> {
    private record Spec<T>(
            Exchange exchange,
            KeyTemplate key,
            Schema<T> schema,
            boolean external,
            boolean unrouted,
            RouteOptions options) {}

    private final Spec<T> spec;
    private final Descriptions notes;

    private Event(Spec<T> spec, Descriptions notes) {
        this.spec = spec;
        this.notes = notes;
    }

    /**
     * An event. A word of the key written as {@code {component}} is filled from the payload on publish, and binds as
     * {@code *}.
     */
    public static <T> Event<T> of(Exchange exchange, String routingKey, Class<T> type) {
        return of(exchange, routingKey, Schema.of(type));
    }

    /** As {@link #of(Exchange, String, Class)}, for a lenient schema or another format. */
    public static <T> Event<T> of(Exchange exchange, String routingKey, Schema<T> schema) {
        return new Event<>(
                new Spec<>(
                        Exchange.orMissing(exchange),
                        KeyTemplate.parse(routingKey),
                        Schema.orMissing(schema),
                        false,
                        false,
                        RouteOptions.NONE),
                Descriptions.NONE);
    }

    /** Its subscribers are declared elsewhere, so the check expects none here. It must still be routed at run time. */
    public Event<T> externalConsumers() {
        return with(spec.schema, true, spec.unrouted);
    }

    /** Having no subscriber is Ok, in the check and at run time. The broker then discards the message. */
    public Event<T> allowUnrouted() {
        return with(spec.schema, spec.external, true);
    }

    /**
     * Lets its messages be {@linkplain Outgoing#delay delayed} on the broker, by up to this long: from a second to 366 days.
     * The contract then declares one queue for each doubling of that time, beside the route's exchange, and one for the route.
     */
    public Event<T> delayable(Duration longest) {
        return with(spec.options.delayable(longest));
    }

    /**
     * Stamps each message with a hash of this component of its payload, so that a queue with
     * {@linkplain Queue#partitions(int) partitions} keeps equal values together and in order.
     */
    public Event<T> partitionedBy(String component) {
        return with(spec.options.partitionedBy(component));
    }

    /** Adds your own Jackson modules to the payload's JSON. */
    public Event<T> modules(Module... modules) {
        return with(spec.schema.modules(modules), spec.external, spec.unrouted);
    }

    /** One line for generated documents. */
    public Event<T> summary(String summary) {
        return new Event<>(spec, notes.summary(summary));
    }

    /** A longer text for generated documents. */
    public Event<T> description(String description) {
        return new Event<>(spec, notes.description(description));
    }

    private Event<T> with(Schema<T> schema, boolean external, boolean unrouted) {
        return new Event<>(new Spec<>(spec.exchange, spec.key, schema, external, unrouted, spec.options), notes);
    }

    private Event<T> with(RouteOptions options) {
        return new Event<>(
                new Spec<>(spec.exchange, spec.key, spec.schema, spec.external, spec.unrouted, options), notes);
    }

    /** Subscribes a queue to all of this event's messages. */
    public Subscription<T> consumedBy(Queue queue) {
        return consumedBy(queue, spec.key.pattern());
    }

    /**
     * Subscribes a queue by a narrower or wider pattern; on a direct exchange, by one exact key. If this event's type is
     * sealed, the pattern may match other events whose types are its cases, and each is decoded by its own schema.
     */
    public Subscription<T> consumedBy(Queue queue, String pattern) {
        return Subscription.of(this, queue, pattern);
    }

    @Override
    public Exchange exchange() {
        return spec.exchange;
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
        return spec.unrouted;
    }

    public boolean hasExternalConsumers() {
        return spec.external;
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
        return other instanceof Event<?> that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return Objects.hash(routingKey(), exchange());
    }

    @Override
    public String toString() {
        return "event \"" + routingKey() + "\" on " + exchange();
    }
}
