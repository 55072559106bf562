package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.wire.Causation;
import io.github.amqpcontract.wire.DirectAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Validates what an outbox is given, and makes rows of it. A null key stands for the message's own. Does no I/O. */
public record MessagePreparer(Limits limits, Supplier<? extends Map<String, ?>> headers) {
    public Result<NewRow, ValidationError> prepare(Outgoing<?> message, @Nullable String key) {
        Optional<Duration> delay = message.delay();
        if (delay.filter(time -> time.compareTo(SqlSession.LONGEST) > 0).isPresent()) {
            return Result.err(ValidationError.of("delay", "is " + delay.get() + ", and the limit is 100 years"));
        }
        NewRow.Schedule schedule = delay.map(left -> schedule(message, left)).orElse(null);
        return (delay.isPresent() ? message.immediately() : message)
                .encode(limits)
                .map(encoded -> DirectAddress.stored(message.route(), encoded))
                .flatMap(this::complete)
                .map(row -> new NewRow(row, key == null ? OrderingKeys.of(message) : key, schedule));
    }

    public Result<NewRow, ValidationError> prepare(Encoded message, @Nullable String key) {
        return message.check(limits)
                .flatMap(this::complete)
                .map(row -> new NewRow(row, key == null ? OrderingKeys.of(message) : key, null));
    }

    private static NewRow.Schedule schedule(Outgoing<?> message, Duration left) {
        boolean past = left.compareTo(Duration.ZERO) <= 0;
        Instant due = message.at().orElseGet(() -> Instant.now().plus(past ? Duration.ZERO : left));
        return new NewRow.Schedule(due, past, message.route().routingKey());
    }

    private Result<MessageRow, ValidationError> complete(Encoded message) {
        if (message.expiration().filter(time -> time.toMillis() == 0).isPresent()) {
            return Result.err(
                    ValidationError.of("expiration", "is zero, so it would be over before a dispatcher came"));
        }
        Map<String, ?> added = Objects.requireNonNull(headers.get(), "the outbox's headers supplier returned null");
        String cause = Causation.HANDLED.get();
        if (added.isEmpty() && cause == null && message.messageId().isPresent()) {
            return Result.ok(new MessageRow(message));
        }
        Encoded caused = Causation.stamped(message, cause);
        return caused.toBuilder()
                .headers(added)
                .headers(caused.headers())
                .messageId(message.messageId().orElseGet(() -> UUID.randomUUID().toString()))
                .build()
                .check(limits)
                .map(MessageRow::new);
    }
}
