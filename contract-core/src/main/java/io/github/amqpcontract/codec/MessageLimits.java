package io.github.amqpcontract.codec;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.wire.Sendable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks against {@link Limits} that are the same in every format. */
final class MessageLimits {
    private MessageLimits() {}

    static void requireUsable(Limits limits) throws InvalidPayloadException {
        String problem = Sendable.limitsProblem(limits).orElse(null);
        if (problem != null) {
            throw new InvalidPayloadException("", problem);
        }
    }

    static void requireReadable(Encoded message, Limits limits) throws InvalidPayloadException {
        requireUsable(limits);
        if (message == null) {
            throw new InvalidPayloadException("", "the message is null");
        }
        requireHeadersFit(message.headers(), limits);
        requireBodyFits(message.bodySize(), limits);
    }

    static void requireBodyFits(int bytes, Limits limits) throws InvalidPayloadException {
        if (bytes > limits.maxBodyBytes()) {
            throw new InvalidPayloadException("body", Sendable.overLimit(bytes, limits.maxBodyBytes(), "maxBodyBytes"));
        }
    }

    static void requireHeadersFit(Map<String, ? extends @Nullable Object> headers, Limits limits)
            throws InvalidPayloadException {
        int bytes = Sendable.headerBytes(headers);
        if (bytes > limits.maxHeaderBytes()) {
            // What retries and the broker added must not push a message over the limit that it was sent under.
            Map<String, @Nullable Object> own = new HashMap<>(headers);
            own.keySet().removeIf(name -> name != null && ComponentRoles.isReserved(name));
            bytes = Sendable.headerBytes(own);
        }
        if (bytes > limits.maxHeaderBytes()) {
            throw new InvalidPayloadException(
                    "headers", Sendable.overLimit(bytes, limits.maxHeaderBytes(), "maxHeaderBytes"));
        }
    }
}
