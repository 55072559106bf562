package io.github.amqpcontract.worker.async;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Request;
import io.github.amqpcontract.worker.RpcHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * An RPC's handler that needs no thread while it waits.
 *
 * @param <Q> the request
 * @param <R> the reply
 * @param <E> the declared errors
 */
public interface AsyncRpcHandler<Q, R, E> extends RpcHandler<Q, R, E> {
    /** As {@link AsyncHandler#start}. */
    CompletableFuture<Result<R, E>> start(Request<Q, R, E> request, CompletionStage<?> cancelled);
}
