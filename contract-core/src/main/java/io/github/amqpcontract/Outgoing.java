package io.github.amqpcontract;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.routing.KeyTemplate;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.RandomIds;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.wire.TransitHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A payload on its route, with a fixed message id and its options. Publishing it again repeats that id, which lets
 * consumers recognise the repeat. Immutable.
 *
 * @param <T> the payload
 */
public final class Outgoing<T> {
    private static final Encoded NO_OPTIONS = Encoded.builder("", "").build();

    private final Route<T> route;
    private final KeyTemplate key;
    private final T payload;
    private final String messageId;

    /** The options, in a message that has no id, body or key yet. */
    private final Encoded envelope;

    private final @Nullable Compression compression;
    private final @Nullable DueTime due;

    private Outgoing(
            Route<T> route,
            KeyTemplate key,
            T payload,
            String messageId,
            Encoded envelope,
            @Nullable Compression compression,
            @Nullable DueTime due) {
        this.due = due;
        this.route = route;
        this.key = key;
        this.payload = payload;
        this.messageId = messageId;
        this.envelope = envelope;
        this.compression = compression;
    }

    static <T> Outgoing<T> of(Route<T> route, KeyTemplate key, T payload) {
        String id = route.schema().messageId(payload).orElseGet(RandomIds::next);
        return new Outgoing<>(route, key, payload, id, NO_OPTIONS, null, null);
    }

    public Route<T> route() {
        return route;
    }

    public T payload() {
        return payload;
    }

    /** The payload's {@link MessageId} component, or else a random UUID, unless it was replaced. */
    public String messageId() {
        return messageId;
    }

    /** The headers added with {@link #header}. */
    public Map<String, @Nullable Object> headers() {
        return envelope.headers();
    }

    /** The compression that this message asked for, if it did. */
    public Optional<Compression> compression() {
        return Optional.ofNullable(compression);
    }

    /** Another payload under the same id and options. */
    public Outgoing<T> payload(T payload) {
        return new Outgoing<>(route, key, payload, messageId, envelope, compression, due);
    }

    /** From 1 to 255 bytes. */
    public Outgoing<T> messageId(String messageId) {
        return new Outgoing<>(route, key, payload, Objects.toString(messageId, ""), envelope, compression, due);
    }

    /** At most 255 bytes. */
    public Outgoing<T> correlationId(String correlationId) {
        return with(envelope.toBuilder().correlationId(correlationId));
    }

    /**
     * Adds a header: text, a number, a boolean, a {@code Date}, bytes, or a list or map of those. All of a delivery's headers
     * can be passed on, because those that the broker or this library added to it are left out here. A {@code CC} or
     * {@code BCC} of your own is refused, and so is a header that contradicts a {@link Header} component of the payload.
     */
    public Outgoing<T> header(String name, Object value) {
        // Bytes that are passed on with their headers must still say in which version they are, and what is sensitive.
        boolean describesBody = (MessageVersion.HEADER.equals(name) || Names.SENSITIVE.equals(name))
                && route.schema().isPlainBytes();
        return TransitHeaders.includes(name, value) && !describesBody
                ? this
                : with(envelope.toBuilder().header(name, value));
    }

    /** The AMQP {@code type} property, at most 255 bytes. The library itself does not read it. */
    public Outgoing<T> type(String type) {
        return with(envelope.toBuilder().type(type));
    }

    /** The AMQP {@code app-id} property, at most 255 bytes. */
    public Outgoing<T> appId(String appId) {
        return with(envelope.toBuilder().appId(appId));
    }

    /** The AMQP {@code timestamp} property, which keeps whole seconds. */
    public Outgoing<T> timestamp(Instant timestamp) {
        return with(envelope.toBuilder().timestamp(timestamp));
    }

    /**
     * From 0 to 255. A higher priority overtakes older messages on a classic queue that has priorities and, from
     * RabbitMQ 4.0, on every quorum queue. Leave it out where order matters.
     */
    public Outgoing<T> priority(int priority) {
        return with(envelope.toBuilder().priority(priority));
    }

    /** The broker dead-letters the message if it is not delivered within this time. */
    public Outgoing<T> expiration(Duration expiration) {
        return with(envelope.toBuilder().expiration(expiration));
    }

    /** Default true. With false, a classic queue loses the message when the broker restarts. */
    public Outgoing<T> persistent(boolean persistent) {
        return with(envelope.toBuilder().persistent(persistent));
    }

    /** Compresses the body, whatever the client's default is. {@link Compression#NONE} turns that default off. */
    public Outgoing<T> compression(Compression compression) {
        return new Outgoing<>(route, key, payload, messageId, envelope, compression, due);
    }

    /**
     * Has it arrive this long after it is published, and never earlier. A client needs a {@code delayable} route for that,
     * and an outbox does not.
     */
    public Outgoing<T> delay(Duration delay) {
        return new Outgoing<>(route, key, payload, messageId, envelope, compression, new DueTime(delay, null));
    }

    /** As {@link #delay}, until this time. One in the past is sent at once. */
    public Outgoing<T> at(Instant time) {
        return new Outgoing<>(route, key, payload, messageId, envelope, compression, new DueTime(null, time));
    }

    /** Takes back {@link #delay} and {@link #at}. */
    public Outgoing<T> immediately() {
        return new Outgoing<>(route, key, payload, messageId, envelope, compression, null);
    }

    /** How long it would wait if it were published now, if it has a {@link #delay} or {@link #at a time}. */
    public Optional<Duration> delay() {
        return Optional.ofNullable(due)
                .filter(given -> given.delay() != null || given.time() != null)
                .map(given -> given.left(Instant.now()));
    }

    /** The time that {@link #at(Instant)} gave it. */
    public Optional<Instant> at() {
        return Optional.ofNullable(due).map(DueTime::time);
    }

    private Outgoing<T> with(Encoded.Builder next) {
        return new Outgoing<>(route, key, payload, messageId, next.build(), compression, due);
    }

    /** The validated bytes and properties, within the default limits. */
    @CheckReturnValue
    public Result<Encoded, ValidationError> encode() {
        return encode(Limits.defaults());
    }

    /** The validated bytes and properties, within these limits. An Err lists every issue. */
    @CheckReturnValue
    public Result<Encoded, ValidationError> encode(Limits limits) {
        Result<Encoded, ValidationError> content = route.schema().encode(payload, limits);
        Result<String, ValidationError> routingKey =
                key.fill(component -> route.schema().keyValue(payload, component));
        if (content instanceof Result.Err<Encoded, ValidationError> invalid
                && routingKey instanceof Result.Err<String, ValidationError> unfilled
                && payload != null) {
            return Result.err(join(invalid.error(), unfilled.error()));
        }
        if (content instanceof Result.Ok<Encoded, ValidationError> valid
                && routingKey instanceof Result.Ok<String, ValidationError> filled) {
            return address(valid.value(), filled.value(), limits);
        }
        return content.flatMap(encoded -> routingKey.map(unused -> encoded));
    }

    /** A component that is invalid already is not reported again as a word of the key. */
    private static ValidationError join(ValidationError content, ValidationError key) {
        List<ValidationError.Issue> issues = new ArrayList<>(content.issues());
        key.issues().stream()
                .filter(issue -> content.issues().stream()
                        .noneMatch(known -> known.path().equals(issue.path())))
                .forEach(issues::add);
        return ValidationError.of(issues);
    }

    private Result<Encoded, ValidationError> address(Encoded content, String routingKey, Limits limits) {
        Map<String, @Nullable Object> components = content.headers();
        Encoded.Builder addressed = content.reopen()
                .to(route.exchange().name(), routingKey)
                .headers(envelope.headers())
                .messageId(messageId())
                .correlationId(envelope.correlationId().orElse(null))
                .priority(envelope.priority().isPresent() ? envelope.priority().getAsInt() : null)
                .expiration(envelope.expiration().orElse(null))
                .type(envelope.type().orElse(null))
                .appId(envelope.appId().orElse(null))
                .timestamp(envelope.timestamp().orElse(null))
                .persistent(envelope.isPersistent())
                .mandatory(!route.allowsUnrouted());
        SensitivePaths sensitive = route.schema().sensitivePaths();
        if (!sensitive.isEmpty()) {
            // The broker may dead-letter it before any worker has seen it.
            addressed.header(Names.SENSITIVE, sensitive.toString());
        }
        String partitionKey = route.partitionKey().orElse(null);
        if (partitionKey != null) {
            route.schema().keyValue(payload, partitionKey).ifPresent(value -> Partitions.stamp(addressed, value));
        }
        if (due != null) {
            Instant now = Instant.now();
            Optional<String> problem = due.problem(route, envelope, now);
            if (problem.isPresent()) {
                return Result.err(ValidationError.of("delay", problem.get()));
            }
            Duration left = due.left(now);
            if (left.compareTo(Duration.ZERO) > 0) {
                DelayLevels.of(route).orElseThrow().address(addressed, routingKey, left, now.plus(left));
            }
        }
        Encoded message = addressed.build();
        if (compression != null) {
            message = compression.apply(message);
        }
        List<ValidationError.Issue> unsendable = Sendable.issues(message, limits);
        if (unsendable.isEmpty() && !messageId.isEmpty() && envelope.headers().isEmpty()) {
            return Result.ok(message);
        }
        List<ValidationError.Issue> issues = new ArrayList<>(unsendable);
        if (messageId().isEmpty()) {
            issues.add(ValidationError.Issue.of("messageId", "must not be empty"));
        }
        for (String name : envelope.headers().keySet()) {
            if (name != null
                    && route.schema().headerNames().contains(name)
                    && !Arguments.isSame(
                            components.get(name), envelope.headers().get(name))) {
                issues.add(ValidationError.Issue.of("headers." + name, "is a component of the payload; set it there"));
            }
        }
        return issues.isEmpty() ? Result.ok(message) : Result.err(ValidationError.of(issues));
    }

    /** Names the message without its payload, which may be private. */
    @Override
    public String toString() {
        return Text.printable("Outgoing[" + route + ", id " + messageId() + "]");
    }
}
