package io.github.amqpcontract.client;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Wraps each publish. It starts on the caller's thread, and may be called from many at once. If it holds the thread of a
 * blocking publish past the timeout, it is interrupted.
 */
@FunctionalInterface
public interface PublishInterceptor {
    /**
     * Calls {@code next} to go on, or returns an Err or a Defect to stop the publish. A throw or a failed future is a
     * Defect.
     */
    CompletableFuture<Result<Confirmed, ValidationError>> intercept(
            Sending message, Function<Sending, CompletableFuture<Result<Confirmed, ValidationError>>> next);
}
