package io.github.amqpcontract;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A message as the broker sees it: a destination, body bytes, properties and headers. It is what
 * {@code Outgoing.encode()} gives, what an outbox stores and what a delivery arrived as.
 *
 * <p>Immutable and thread-safe. Nothing is checked until it is published.
 */
public final class Encoded {
    private final Fields fields;

    private Encoded(Fields fields) {
        this.fields = fields;
    }

    /** Starts a persistent, mandatory message with an empty body and no other property. */
    public static Builder builder(String exchange, String routingKey) {
        return new Builder(new Fields()).to(exchange, routingKey);
    }

    /** Starts a message from this one. */
    public Builder toBuilder() {
        return new Builder(fields.copy());
    }

    /** The exchange's name; empty for the default exchange. */
    public String exchange() {
        return fields.exchange;
    }

    public String routingKey() {
        return fields.routingKey;
    }

    /** A copy of the body, compressed if {@link #contentEncoding()} says so. */
    public byte[] body() {
        return fields.body.clone();
    }

    /** The body itself, for the codec, which never changes it. */
    byte[] sharedBody() {
        return fields.body;
    }

    public int bodySize() {
        return fields.body.length;
    }

    /** The headers, unmodifiable. Text is a {@code String}; a foreign producer's void value is null. */
    public Map<String, @Nullable Object> headers() {
        return fields.headers;
    }

    public Optional<String> messageId() {
        return Optional.ofNullable(fields.messageId);
    }

    public Optional<String> correlationId() {
        return Optional.ofNullable(fields.correlationId);
    }

    public Optional<String> replyTo() {
        return Optional.ofNullable(fields.replyTo);
    }

    public Optional<String> contentType() {
        return Optional.ofNullable(fields.contentType);
    }

    public Optional<String> contentEncoding() {
        return Optional.ofNullable(fields.contentEncoding);
    }

    public Optional<String> type() {
        return Optional.ofNullable(fields.type);
    }

    public Optional<String> appId() {
        return Optional.ofNullable(fields.appId);
    }

    /** The user that the broker vouched for on a received message. It is never sent. */
    public Optional<String> userId() {
        return Optional.ofNullable(fields.userId);
    }

    public Optional<Instant> timestamp() {
        return Optional.ofNullable(fields.timestamp);
    }

    public OptionalInt priority() {
        return fields.priority == null ? OptionalInt.empty() : OptionalInt.of(fields.priority);
    }

    public Optional<Duration> expiration() {
        return Optional.ofNullable(fields.expiration);
    }

    public boolean isPersistent() {
        return fields.persistent;
    }

    /** Whether reaching no queue is a failure. */
    public boolean isMandatory() {
        return fields.mandatory;
    }

    /** This message, if a client with these limits could send it. An Err lists every issue. No schema is involved. */
    @CheckReturnValue
    public Result<Encoded, ValidationError> check(Limits limits) {
        List<ValidationError.Issue> issues = Sendable.limitsProblem(limits)
                .map(problem -> List.of(ValidationError.Issue.of("", problem)))
                .orElseGet(() -> Sendable.issues(this, limits));
        return issues.isEmpty() ? Result.ok(this) : Result.err(ValidationError.of(issues));
    }

    /** Names the message without its body or headers, which may be private. */
    @Override
    public String toString() {
        return Text.printable("Encoded[exchange \"" + exchange() + "\", key \"" + routingKey() + "\", id "
                + messageId().orElse("none") + ", " + bodySize() + " bytes]");
    }

    /** Builds an {@link Encoded}. Null removes a property. Not thread-safe. */
    public static final class Builder {
        private Fields fields;
        private boolean built;
        private @Nullable Map<String, @Nullable Object> editedHeaders;

        private Builder(Fields fields) {
            this.fields = fields;
        }

        public Builder to(String exchange, String routingKey) {
            return set(next -> {
                next.exchange = Objects.toString(exchange, "");
                next.routingKey = Objects.toString(routingKey, "");
            });
        }

        /** Takes a copy of the bytes. */
        public Builder body(byte[] body) {
            return set(next -> next.body = body == null ? new byte[0] : body.clone());
        }

        /** Takes a body that nothing else refers to. */
        Builder sharedBody(byte[] body) {
            return set(next -> next.body = body);
        }

        public Builder header(String name, @Nullable Object value) {
            editHeaders().put(name, value);
            return this;
        }

        /** Adds these headers to the ones already there. */
        public Builder headers(Map<String, ? extends @Nullable Object> headers) {
            if (headers != null && !headers.isEmpty()) {
                editHeaders().putAll(headers);
            }
            return this;
        }

        public Builder removeHeader(String name) {
            editHeaders().remove(name);
            return this;
        }

        public Builder messageId(@Nullable String messageId) {
            return set(next -> next.messageId = messageId);
        }

        public Builder correlationId(@Nullable String correlationId) {
            return set(next -> next.correlationId = correlationId);
        }

        public Builder replyTo(@Nullable String replyTo) {
            return set(next -> next.replyTo = replyTo);
        }

        public Builder contentType(@Nullable String contentType) {
            return set(next -> next.contentType = contentType);
        }

        public Builder contentEncoding(@Nullable String contentEncoding) {
            return set(next -> next.contentEncoding = contentEncoding);
        }

        public Builder type(@Nullable String type) {
            return set(next -> next.type = type);
        }

        public Builder appId(@Nullable String appId) {
            return set(next -> next.appId = appId);
        }

        public Builder userId(@Nullable String userId) {
            return set(next -> next.userId = userId);
        }

        /** AMQP keeps whole seconds. */
        public Builder timestamp(@Nullable Instant timestamp) {
            return set(next -> next.timestamp = timestamp);
        }

        public Builder priority(@Nullable Integer priority) {
            return set(next -> next.priority = priority);
        }

        public Builder expiration(@Nullable Duration expiration) {
            return set(next -> next.expiration = expiration);
        }

        public Builder persistent(boolean persistent) {
            return set(next -> next.persistent = persistent);
        }

        public Builder mandatory(boolean mandatory) {
            return set(next -> next.mandatory = mandatory);
        }

        public Encoded build() {
            Map<String, @Nullable Object> headers = editedHeaders;
            if (headers != null) {
                set(next -> next.headers = Collections.unmodifiableMap(headers));
                editedHeaders = null;
            }
            built = true;
            return new Encoded(fields);
        }

        private Map<String, @Nullable Object> editHeaders() {
            if (editedHeaders == null) {
                editedHeaders = new LinkedHashMap<>(fields.headers);
            }
            return editedHeaders;
        }

        private Builder set(Consumer<Fields> change) {
            if (built) {
                fields = fields.copy();
                built = false;
            }
            change.accept(fields);
            return this;
        }
    }

    /** Never changed once an {@code Encoded} holds it. */
    private static final class Fields implements Cloneable {
        private static final byte[] NO_BODY = {};

        String exchange = "";
        String routingKey = "";
        byte[] body = NO_BODY;
        Map<String, @Nullable Object> headers = Collections.emptyMap();
        boolean persistent = true;
        boolean mandatory = true;

        @Nullable
        String messageId;

        @Nullable
        String correlationId;

        @Nullable
        String replyTo;

        @Nullable
        String contentType;

        @Nullable
        String contentEncoding;

        @Nullable
        String type;

        @Nullable
        String appId;

        @Nullable
        String userId;

        @Nullable
        Instant timestamp;

        @Nullable
        Integer priority;

        @Nullable
        Duration expiration;

        Fields copy() {
            try {
                return (Fields) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }
}
