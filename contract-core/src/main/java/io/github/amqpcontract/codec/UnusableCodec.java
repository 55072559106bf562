package io.github.amqpcontract.codec;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.ValidationError.Issue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers every call with the reasons why there is no codec. It needs no particular version of any library. */
record UnusableCodec<T>(List<String> problems) implements Codec<T> {
    @Override
    public Result<Encoded, ValidationError> encode(@Nullable Object payload, Limits limits) {
        return Result.err(error());
    }

    @Override
    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        return Result.err(error());
    }

    private ValidationError error() {
        return ValidationError.of(
                problems.stream().map(text -> Issue.of("", text)).toList());
    }
}
