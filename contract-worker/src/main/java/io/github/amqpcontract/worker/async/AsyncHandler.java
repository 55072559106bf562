package io.github.amqpcontract.worker.async;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * A handler that needs no thread while it waits.
 *
 * @param <T> the payload
 */
public interface AsyncHandler<T> extends Handler<T> {
    /**
     * Begins the attempt, and returns at once. The future must complete only when all of its work has ended, even if it is
     * cancelled.
     *
     * @param cancelled completes when a blocking handler would be interrupted
     */
    CompletableFuture<Result<Void, HandlerError>> start(Delivery<T> delivery, CompletionStage<?> cancelled);
}
