package io.github.amqpcontract;

import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A queue's interest in an event, made by {@link Event#consumedBy}. Immutable.
 *
 * @param <T> the payload
 */
public final class Subscription<T> implements Source<T> {
    private record Spec<T>(
            Event<T> event,
            Queue queue,
            @Nullable String pattern,
            Map<String, Object> match,
            @Nullable Exchange bridge) {}

    private final Spec<T> spec;
    private final Descriptions notes;

    private Subscription(Spec<T> spec, Descriptions notes) {
        this.spec = spec;
        this.notes = notes;
    }

    static <T> Subscription<T> of(Event<T> event, @Nullable Queue queue, @Nullable String pattern) {
        return new Subscription<>(
                new Spec<>(event, Queue.orMissing(queue), pattern, Map.of(), null), Descriptions.NONE);
    }

    /** On a headers exchange: receives only messages that have all of these header values. */
    public Subscription<T> matchAll(Map<String, ?> headers) {
        return match("all", headers);
    }

    /** On a headers exchange: receives only messages that have one of these header values. */
    public Subscription<T> matchAny(Map<String, ?> headers) {
        return match("any", headers);
    }

    private Subscription<T> match(String mode, @Nullable Map<String, ?> headers) {
        Map<String, Object> match = Map.of();
        boolean prefixed = false;
        for (Map.Entry<String, ?> header : (headers == null ? Map.<String, Object>of() : headers).entrySet()) {
            match = Arguments.with(match, header.getKey(), header.getValue());
            prefixed |= String.valueOf(header.getKey()).startsWith("x-");
        }
        // The plain modes skip headers named x-..., so such a filter would let everything through.
        match = Arguments.with(match, "x-match", prefixed ? mode + "-with-x" : mode);
        return new Subscription<>(new Spec<>(spec.event, spec.queue, spec.pattern, match, spec.bridge), notes);
    }

    /** Binds the queue to an exchange of your own domain, and that to the event's exchange. */
    public Subscription<T> via(Exchange bridge) {
        return new Subscription<>(
                new Spec<>(spec.event, spec.queue, spec.pattern, spec.match, Exchange.orMissing(bridge)), notes);
    }

    /** One line for generated documents. */
    public Subscription<T> summary(String summary) {
        return new Subscription<>(spec, notes.summary(summary));
    }

    /** A longer text for generated documents. */
    public Subscription<T> description(String description) {
        return new Subscription<>(spec, notes.description(description));
    }

    @Override
    public Queue queue() {
        return spec.queue;
    }

    @Override
    public Event<T> route() {
        return spec.event;
    }

    @Override
    public Schema<T> schema() {
        return spec.event.schema();
    }

    @Override
    @SuppressWarnings("NullAway") // the check warns of a null pattern
    public List<Binding> bindings() {
        Exchange origin = spec.event.exchange();
        if (spec.bridge == null) {
            return List.of(Binding.of(origin, spec.queue, spec.pattern).arguments(spec.match));
        }
        return List.of(
                Binding.between(origin, spec.bridge, spec.pattern).arguments(spec.match),
                Binding.of(spec.bridge, spec.queue, spec.pattern)
                        .arguments(spec.bridge.type().equals(ExchangeTypes.HEADERS) ? spec.match : Map.of()));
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
    public boolean equals(@Nullable Object other) {
        return other instanceof Subscription<?> that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return Objects.hash(spec.event, spec.queue, spec.pattern);
    }

    @Override
    public String toString() {
        return "subscription of " + queue() + " to " + route();
    }
}
