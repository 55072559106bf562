package io.github.amqpcontract.client;

import io.github.amqpcontract.Result;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Wraps each RPC call. It starts on the caller's thread, and may be called from many at once. If it holds the thread of a
 * blocking call past the timeout, it is interrupted.
 */
@FunctionalInterface
public interface CallInterceptor {
    /**
     * Calls {@code next} to go on, or returns a result of its own, from a cache for one. A throw, a failed future, or a
     * reply or declared error that does not fit the RPC is a Defect.
     */
    CompletableFuture<Result<Object, CallError<Object>>> intercept(
            Sending request, Function<Sending, CompletableFuture<Result<Object, CallError<Object>>>> next);
}
