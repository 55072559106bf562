package io.github.amqpcontract.codec;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.JsonIssues;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The codec of a {@link Format}: it puts the limits and inflating around the format's own functions. */
record FormatCodec<T>(
        Class<T> type,
        String contentType,
        Format.Encoder<T> encoder,
        Format.Decoder<T> decoder,
        Map<String, Function<? super T, String>> keyParts)
        implements Codec<T> {

    @Override
    public List<String> problems() {
        return List.of();
    }

    @Override
    public Result<Encoded, ValidationError> encode(@Nullable Object payload, Limits limits) {
        try {
            MessageLimits.requireUsable(limits);
            if (!type.isInstance(payload)) {
                throw new InvalidPayloadException(
                        "",
                        payload == null ? "the payload is null" : "the payload " + IssueText.wrongClass(type, payload));
            }
            byte[] body = encoder.encode(type.cast(payload), limits);
            MessageLimits.requireBodyFits(body.length, limits);
            return Result.ok(
                    Encoded.builder("", "").body(body).contentType(contentType).build());
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.ofFormat(e, "the payload cannot be written as " + contentType));
        }
    }

    @Override
    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        try {
            MessageLimits.requireReadable(message, limits);
            T payload = decoder.decode(MessageBodies.inflated(message, limits), limits);
            return payload == null ? Result.err(ValidationError.of("", "the payload is null")) : Result.ok(payload);
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.ofFormat(e, "the body is not valid " + contentType));
        }
    }

    @Override
    public Optional<String> keyProblem(String component) {
        return keyParts.get(component) != null
                ? Optional.empty()
                : Optional.of(type.getSimpleName() + " as " + contentType + " has no part \"" + component
                        + "\" that a key can take");
    }

    @Override
    public Optional<String> keyValue(@Nullable Object payload, String component) {
        Function<? super T, String> part = keyParts.get(component);
        try {
            return part == null || !type.isInstance(payload)
                    ? Optional.empty()
                    : Optional.ofNullable(part.apply(type.cast(payload)));
        } catch (RuntimeException e) {
            // The caller reports a placeholder that has no value.
            return Optional.empty();
        }
    }
}
