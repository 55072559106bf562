package io.github.amqpcontract.console.look;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.console.message.FailureText;
import org.jspecify.annotations.Nullable;

/** What the console saw, or why it could not see it. With neither, it is still looking. */
public record Look<T>(@Nullable T value, @Nullable String problem) {
    public static <T> Look<T> of(Result<T, ?> result) {
        return new Look<>(result.isOk() ? result.getOrThrow() : null, FailureText.of(result));
    }
}
