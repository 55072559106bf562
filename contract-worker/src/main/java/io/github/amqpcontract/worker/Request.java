package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.handle.RefusedRequest;
import io.github.amqpcontract.worker.settle.FailureKind;

/**
 * A delivery that awaits a reply.
 *
 * @param <Q> the request
 * @param <R> the reply
 * @param <E> the declared errors
 */
public final class Request<Q, R, E> extends Delivery<Q> {
    Request(Delivery<Q> delivery) {
        super(delivery);
    }

    /** A failure that may pass. The queue's {@code Retry} decides what follows, while the caller keeps waiting. */
    @CheckReturnValue
    public Result<R, E> retry(String reason) {
        return Result.defect(new RefusedRequest(new HandlerError(FailureKind.RETRYABLE, reason, null)));
    }

    /** Dead-letters the request. The caller gets a Defect with this reason. */
    @CheckReturnValue
    public Result<R, E> reject(String reason) {
        return Result.defect(new RefusedRequest(new HandlerError(FailureKind.REJECTED, reason, null)));
    }
}
