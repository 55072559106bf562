package io.github.amqpcontract.worker.async;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * A middleware that can go around an {@link AsyncHandler} without holding a thread.
 *
 * @param <T> the payload
 */
public interface AsyncMiddleware<T> extends Middleware<T> {
    /** As {@link AsyncHandler#start}. {@code next} never throws, and its future never fails. */
    CompletableFuture<Result<Void, HandlerError>> start(
            Delivery<T> delivery,
            CompletionStage<?> cancelled,
            Function<Delivery<T>, CompletableFuture<Result<Void, HandlerError>>> next);
}
