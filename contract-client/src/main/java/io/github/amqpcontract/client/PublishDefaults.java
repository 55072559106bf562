package io.github.amqpcontract.client;

import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.RandomIds;
import io.github.amqpcontract.wire.Sendable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a message the client's options wherever it has none of its own. {@code template} holds them as a message would.
 */
record PublishDefaults(
        Encoded template, Compression compression, int compressAbove, Limits limits, RouteConventions conventions) {
    Result<Encoded, ValidationError> encode(Outgoing<?> message) {
        return filled(message.encode(limits), message);
    }

    Result<Encoded, ValidationError> complete(Encoded message) {
        return filled(sendable(message), null);
    }

    private Result<Encoded, ValidationError> filled(
            Result<Encoded, ValidationError> checked, @Nullable Outgoing<?> typed) {
        if (!(checked instanceof Result.Ok<Encoded, ValidationError> own)) {
            return checked;
        }
        Encoded filled = fill(own.value(), typed == null || typed.compression().isEmpty());
        filled = conventions.apply(filled, typed, limits);
        return filled == own.value() ? checked : sendable(filled);
    }

    static Encoded identified(Encoded message) {
        return message.messageId().isPresent()
                ? message
                : message.toBuilder().messageId(RandomIds.next()).build();
    }

    private Encoded fill(Encoded message, boolean mayCompress) {
        Encoded filled = message;
        if (!template.headers().isEmpty()) {
            filled = filled.toBuilder()
                    .headers(template.headers())
                    .headers(message.headers())
                    .build();
        }
        if (template.priority().isPresent() && message.priority().isEmpty() && !DelayHeaders.isDelayed(message)) {
            filled = filled.toBuilder().priority(template.priority().getAsInt()).build();
        }
        if (template.expiration().isPresent() && message.expiration().isEmpty() && !DelayHeaders.isDelayed(message)) {
            filled = filled.toBuilder().expiration(template.expiration().get()).build();
        }
        if (!template.isPersistent()) {
            filled = filled.toBuilder().persistent(false).build();
        }
        return mayCompress
                        && message.bodySize() > compressAbove
                        && message.contentEncoding().isEmpty()
                ? compression.apply(filled)
                : filled;
    }

    private Result<Encoded, ValidationError> sendable(Encoded message) {
        List<ValidationError.Issue> issues = Sendable.issues(message, limits);
        return issues.isEmpty() ? Result.ok(message) : Result.err(ValidationError.of(issues));
    }
}
