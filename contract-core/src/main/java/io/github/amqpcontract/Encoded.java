package io.github.amqpcontract;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.SharedBodies;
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
import org.jspecify.annotations.Nullable;

/**
 * A message as the broker sees it: a destination, body bytes, properties and headers. It is what
 * {@code Outgoing.encode()} gives, what an outbox stores and what a delivery arrived as.
 *
 * <p>Immutable and thread-safe. Nothing is checked until it is published.
 */
public final class Encoded {
    static {
        SharedBodies.install(new SharedBodies.Access() {
            @Override
            public byte[] body(Encoded message) {
                return message.fields.body;
            }

            @Override
            public Builder body(Builder message, byte[] body) {
                message.edit().body = body;
                return message;
            }
        });
    }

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

    /** A builder that changes this very message, for one that nobody else has seen. */
    Builder reopen() {
        return new Builder(fields);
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

    public int bodySize() {
        return fields.body.length;
    }

    /** The headers, unmodifiable. Text is a {@code String}; a foreign producer's void value is null. */
    public Map<String, @Nullable Object> headers() {
        return fields.headers;
    }

    public Optional<String> messageId() {
        return fields.messageId;
    }

    public Optional<String> correlationId() {
        return Optional.ofNullable(fields.correlationId);
    }

    public Optional<String> replyTo() {
        return Optional.ofNullable(fields.replyTo);
    }

    public Optional<String> contentType() {
        return fields.contentType;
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
        String problem = Sendable.limitsProblem(limits).orElse(null);
        List<ValidationError.Issue> issues =
                problem == null ? Sendable.issues(this, limits) : List.of(ValidationError.Issue.of("", problem));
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
            edit().exchange = Objects.toString(exchange, "");
            edit().routingKey = Objects.toString(routingKey, "");
            return this;
        }

        /** Takes a copy of the bytes. */
        public Builder body(byte[] body) {
            edit().body = body == null ? new byte[0] : body.clone();
            return this;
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
            edit().messageId = Optional.ofNullable(messageId);
            return this;
        }

        public Builder correlationId(@Nullable String correlationId) {
            edit().correlationId = correlationId;
            return this;
        }

        public Builder replyTo(@Nullable String replyTo) {
            edit().replyTo = replyTo;
            return this;
        }

        public Builder contentType(@Nullable String contentType) {
            edit().contentType = Optional.ofNullable(contentType);
            return this;
        }

        public Builder contentEncoding(@Nullable String contentEncoding) {
            edit().contentEncoding = contentEncoding;
            return this;
        }

        public Builder type(@Nullable String type) {
            edit().type = type;
            return this;
        }

        public Builder appId(@Nullable String appId) {
            edit().appId = appId;
            return this;
        }

        public Builder userId(@Nullable String userId) {
            edit().userId = userId;
            return this;
        }

        /** AMQP keeps whole seconds. */
        public Builder timestamp(@Nullable Instant timestamp) {
            edit().timestamp = timestamp;
            return this;
        }

        public Builder priority(@Nullable Integer priority) {
            edit().priority = priority;
            return this;
        }

        public Builder expiration(@Nullable Duration expiration) {
            edit().expiration = expiration;
            return this;
        }

        public Builder persistent(boolean persistent) {
            edit().persistent = persistent;
            return this;
        }

        public Builder mandatory(boolean mandatory) {
            edit().mandatory = mandatory;
            return this;
        }

        public Encoded build() {
            Map<String, @Nullable Object> headers = editedHeaders;
            if (headers != null) {
                edit().headers = Collections.unmodifiableMap(headers);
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

        private Fields edit() {
            if (built) {
                fields = fields.copy();
                built = false;
            }
            return fields;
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

        // These two are wrapped once, because they are read several times on every message's way.
        Optional<String> messageId = Optional.empty();
        Optional<String> contentType = Optional.empty();

        @Nullable
        String correlationId;

        @Nullable
        String replyTo;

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
