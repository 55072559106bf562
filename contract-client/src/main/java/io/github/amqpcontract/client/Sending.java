package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Key;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.wire.Causation;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.TransitHeaders;
import io.vavr.collection.HashMap;
import io.vavr.control.Either;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message or request on its way through a client's interceptors, before it is validated. A message that was published
 * as an {@link Encoded}, from an outbox for one, has no route and no payload. Immutable.
 */
public final class Sending {
    private static final Key<Long> PUBLISHED_AT = Key.named(TransitHeaders.PUBLISHED_AT);

    private static final Key<String> CAUSE = Key.named(Names.CAUSED_BY);

    private final Either<Encoded, Outgoing<?>> message;
    private final HashMap<Key<?>, Object> context;
    private final boolean misused;
    private final @Nullable InetSocketAddress broker;

    private Sending(
            Either<Encoded, Outgoing<?>> message,
            HashMap<Key<?>, Object> context,
            boolean misused,
            @Nullable InetSocketAddress broker) {
        this.message = message;
        this.context = context;
        this.misused = misused;
        this.broker = broker;
    }

    static Sending of(Outgoing<?> message, @Nullable InetSocketAddress broker) {
        return new Sending(Either.right(message), firstContext(), false, broker);
    }

    static Sending of(Encoded message, @Nullable InetSocketAddress broker) {
        return new Sending(Either.left(PublishDefaults.identified(message)), firstContext(), false, broker);
    }

    /** Read on the caller's thread, since an interceptor may go on in another. */
    private static HashMap<Key<?>, Object> firstContext() {
        String cause = Causation.HANDLED.get();
        return cause == null ? HashMap.empty() : HashMap.of(CAUSE, cause);
    }

    /** For a call, the RPC's {@code requests()}. */
    public Optional<Route<?>> route() {
        return message.fold(encoded -> Optional.empty(), typed -> Optional.of(typed.route()));
    }

    public Optional<Object> payload() {
        return message.fold(encoded -> Optional.empty(), typed -> Optional.ofNullable(typed.payload()));
    }

    public String exchange() {
        return message.fold(Encoded::exchange, typed -> typed.route().exchange().name());
    }

    /** The routing key, with its placeholders still unfilled. */
    public String routingKey() {
        return message.fold(Encoded::routingKey, typed -> typed.route().routingKey());
    }

    public String messageId() {
        return message.fold(encoded -> encoded.messageId().orElse(""), Outgoing::messageId);
    }

    public Map<String, @Nullable Object> headers() {
        return message.fold(Encoded::headers, Outgoing::headers);
    }

    /** The unresolved host and port of the broker that the client was last connected to when this was sent. */
    public Optional<InetSocketAddress> broker() {
        return Optional.ofNullable(broker);
    }

    /** What an earlier interceptor put under this key. */
    @SuppressWarnings("unchecked") // with() takes only a V for a Key<V>
    public <V> Optional<V> context(Key<V> key) {
        return (Optional<V>) context.get(key).toJavaOptional();
    }

    /** Passes a value to the later interceptors. It does not travel with the message. */
    public <V> Sending with(Key<V> key, V value) {
        return new Sending(message, context.put(key, value), misused, broker);
    }

    /** Adds or replaces a header. Like {@link Outgoing#header}, it leaves out the broker's and the library's own. */
    public Sending withHeader(String name, Object value) {
        if (TransitHeaders.includes(name, value)) {
            // The meters stamp this one from an interceptor.
            return name.equals(TransitHeaders.PUBLISHED_AT) && value instanceof Long millis
                    ? with(PUBLISHED_AT, millis)
                    : this;
        }
        return new Sending(
                message.bimap(
                        encoded -> encoded.toBuilder().header(name, value).build(), typed -> typed.header(name, value)),
                context,
                misused,
                broker);
    }

    /** Substitutes the payload. One that does not fit the route's schema makes the publish an Err. */
    @SuppressWarnings("unchecked") // encoding checks the payload's class
    public Sending withPayload(Object payload) {
        return new Sending(
                message.map(typed -> ((Outgoing<Object>) typed).payload(payload)), context, message.isLeft(), broker);
    }

    boolean isOn(Route<?> route) {
        return route().filter(route::equals).isPresent();
    }

    Result<Encoded, ValidationError> encode(PublishDefaults defaults) {
        if (misused) {
            return Result.err(ValidationError.of("", "an interceptor substituted the payload of an encoded message"));
        }
        Result<Encoded, ValidationError> encoded =
                message.isRight() ? defaults.encode(message.get()) : defaults.complete(message.getLeft());
        return context.isEmpty() ? encoded : encoded.map(this::stamped);
    }

    private Encoded stamped(Encoded valid) {
        Encoded caused = Causation.stamped(valid, context(CAUSE).orElse(null));
        return context(PUBLISHED_AT)
                .map(millis -> caused.toBuilder()
                        .header(TransitHeaders.PUBLISHED_AT, millis)
                        .build())
                .orElse(caused);
    }
}
