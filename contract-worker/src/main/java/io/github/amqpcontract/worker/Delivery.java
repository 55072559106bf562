package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Key;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.stream.StreamProbe;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a message, with its validated payload. Thread-safe; only {@link #markRepeat} changes it.
 *
 * @param <T> the payload
 */
public sealed class Delivery<T> permits Request {
    private final Source<? extends T> source;
    private final T payload;
    private final Encoded raw;
    private final int attempt;
    private final boolean redelivered;
    private final @Nullable InetSocketAddress broker;
    private final Map<Key<?>, Object> context;

    /** Shared with the copies that middleware makes, so that a mark on one of them reaches the worker. */
    private final AtomicBoolean repeat;

    Delivery(
            Source<? extends T> source,
            T payload,
            Encoded raw,
            int attempt,
            boolean redelivered,
            @Nullable InetSocketAddress broker) {
        this.source = source;
        this.payload = payload;
        this.raw = raw;
        this.attempt = attempt;
        this.redelivered = redelivered;
        this.broker = broker;
        this.context = Map.of();
        this.repeat = new AtomicBoolean();
    }

    Delivery(Delivery<T> other) {
        this(other, other.payload, other.context);
    }

    private Delivery(Delivery<T> other, T payload, Map<Key<?>, Object> context) {
        this.source = other.source;
        this.payload = payload;
        this.raw = other.raw;
        this.attempt = other.attempt;
        this.redelivered = other.redelivered;
        this.broker = other.broker;
        this.context = context;
        this.repeat = other.repeat;
    }

    /** A first delivery of this payload, for calling a handler in a test that has no broker. */
    @CheckReturnValue
    public static <T> Result<Delivery<T>, ValidationError> of(Source<T> source, T payload) {
        return Result.<ValidationError>ok()
                .flatMap(none -> of(source, source.route().message(payload), 1));
    }

    /**
     * As {@link #of(Source, Object)}, with the id, headers and other properties of this message. Make it with the route's
     * {@code message()}.
     *
     * @param attempt from 1
     */
    @CheckReturnValue
    public static <T> Result<Delivery<T>, ValidationError> of(
            Source<T> source, Outgoing<? extends T> message, int attempt) {
        if (source == null || message == null) {
            return Result.defect(new IllegalArgumentException("the source or the message is null"));
        }
        if (attempt < 1) {
            return Result.err(ValidationError.of("attempt", "is " + attempt + ", and the first is 1"));
        }
        return message.immediately()
                .encode()
                .map(raw -> new Delivery<>(source, message.payload(), raw, attempt, false, null));
    }

    public final T payload() {
        return payload;
    }

    /** The same on every retry and repeat. Only another library's message can lack one. */
    public final Optional<String> messageId() {
        return raw.messageId();
    }

    /**
     * From 1. Retries count; a redelivery after a lost worker or connection does not, except on a quorum queue with
     * {@code immediateRequeue()} in a contract that is compatible with TypeScript.
     */
    public final int attempt() {
        return attempt;
    }

    /** Whether the broker has handed out this copy before. False does not prove that the message is new. */
    public final boolean redelivered() {
        return redelivered;
    }

    /** The key that it was first published with. */
    public final String routingKey() {
        return History.firstKey(raw);
    }

    /** All its AMQP headers, with text as {@code String}. */
    public final Map<String, @Nullable Object> headers() {
        return raw.headers();
    }

    public final Source<? extends T> source() {
        return source;
    }

    /** Its bytes and properties as they arrived. */
    public final Encoded raw() {
        return raw;
    }

    /** The host and port of the broker that delivered it, unresolved. Empty for a delivery made by {@link #of}. */
    public final Optional<InetSocketAddress> broker() {
        return Optional.ofNullable(broker);
    }

    /** Its place in a stream. Empty on a queue. */
    public final OptionalLong offset() {
        return source.queue().isStream() ? OptionalLong.of(StreamProbe.offset(raw.headers())) : OptionalLong.empty();
    }

    /**
     * Says that this message was handled before, and that nothing was done for it this time. If the attempt ends Ok, the
     * message is acked and reported as {@link Settlement.Action#REPEAT}. The inbox calls this for you.
     */
    public final void markRepeat() {
        repeat.set(true);
    }

    /** Whether {@link #markRepeat} was called during this attempt. A middleware can ask once {@code next} has returned. */
    public final boolean isMarkedRepeat() {
        return repeat.get();
    }

    /** What a middleware put under this key. */
    @SuppressWarnings("unchecked") // with() takes only a V for a Key<V>
    public final <V> Optional<V> context(Key<V> key) {
        return key == null ? Optional.empty() : Optional.ofNullable((V) context.get(key));
    }

    /** For a middleware: the same delivery, with a value for the rest of the chain. */
    public final <V> Delivery<T> with(Key<V> key, V value) {
        Map<Key<?>, Object> more = new HashMap<>(context);
        more.put(key, value);
        return new Delivery<>(this, payload, more);
    }

    /** For a middleware: the same delivery with another payload, which is validated. Copies keep the first bytes. */
    public final Delivery<T> withPayload(T payload) {
        return new Delivery<>(this, payload, context);
    }

    /** Leaves out the payload, which may be private. */
    @Override
    public final String toString() {
        return Text.printable(
                "Delivery[" + messageId().orElse("no id") + " on " + source.queue() + ", attempt " + attempt + "]");
    }
}
