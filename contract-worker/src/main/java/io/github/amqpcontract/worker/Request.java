package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;

/**
 * A delivery that awaits a reply.
 *
 * @param <Q> the request
 * @param <R> the reply
 * @param <E> the declared errors
 */
public final class Request<Q, R, E> extends Delivery<Q> {
    /** Carries a {@link HandlerError} through a result whose Err is taken by the declared errors. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient HandlerError error;

        Refusal(HandlerError error) {
            super(error.toString(), null, false, false);
            this.error = error;
        }
    }

    Request(Delivery<Q> delivery) {
        super(delivery);
    }

    /** A failure that may pass. The queue's {@code Retry} decides what follows, while the caller keeps waiting. */
    @CheckReturnValue
    public Result<R, E> retry(String reason) {
        return Result.defect(new Refusal(new HandlerError(HandlerError.Kind.RETRYABLE, reason, null)));
    }

    /** Dead-letters the request. The caller gets a Defect with this reason. */
    @CheckReturnValue
    public Result<R, E> reject(String reason) {
        return Result.defect(new Refusal(new HandlerError(HandlerError.Kind.REJECTED, reason, null)));
    }
}
