package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;

/**
 * Answers an RPC's requests. It may be called from many threads at once.
 *
 * @param <Q> the request
 * @param <R> the reply
 * @param <E> the declared errors
 */
@FunctionalInterface
public interface RpcHandler<Q, R, E> {
    /** Ok and Err go to the caller. After a Defect or a throw, the caller hears only that the server failed. */
    @CheckReturnValue
    Result<R, E> handle(Request<Q, R, E> request) throws Throwable;
}
