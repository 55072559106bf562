package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.handle.Thrown;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does the work that a message asks for. It may be called from many threads at once, and more than once for a message.
 *
 * @param <T> the payload
 */
@FunctionalInterface
public interface Handler<T> {
    /** Ok acks the message. A Defect or a throw dead-letters it, unless the worker has {@code retryOn} for its cause. */
    @CheckReturnValue
    Result<Void, HandlerError> handle(Delivery<T> delivery) throws Throwable;

    /** A failure that may pass. The queue's {@code Retry} decides what follows. */
    @CheckReturnValue
    static Result<Void, HandlerError> retry(String reason) {
        return retry(reason, null);
    }

    /** As {@link #retry(String)}. The cause is logged, and does not travel with the message. */
    @CheckReturnValue
    static Result<Void, HandlerError> retry(String reason, @Nullable Throwable cause) {
        return Result.err(new HandlerError(FailureKind.RETRYABLE, reason, cause));
    }

    /**
     * As {@link #retry(String)}, with this delay in place of the queue's, as for an HTTP {@code Retry-After}. It uses an
     * attempt. The delay is cut to a day, or to a quarter of the ack timeout where a retry keeps its place in the order. A null or
     * negative one leaves the queue's own.
     */
    @CheckReturnValue
    static Result<Void, HandlerError> retryAfter(Duration delay, String reason) {
        Duration longest = Duration.ofDays(1);
        Duration named = delay == null || delay.isNegative() ? null : Collections.min(List.of(delay, longest));
        return Result.err(new HandlerError(FailureKind.RETRYABLE, reason, null, named));
    }

    /** A failure that will not pass. The message is dead-lettered. */
    @CheckReturnValue
    static Result<Void, HandlerError> reject(String reason) {
        return reject(reason, null);
    }

    /** As {@link #reject(String)}. The cause is logged, and does not travel with the message. */
    @CheckReturnValue
    static Result<Void, HandlerError> reject(String reason, @Nullable Throwable cause) {
        return Result.err(new HandlerError(FailureKind.REJECTED, reason, cause));
    }

    /**
     * An outage that is no fault of this message. The worker tries it again for as long as it takes, and no attempt
     * is used up. Each postponement is reported as {@link Settlement.Action#POSTPONED}, and shows in the worker's health.
     * On a queue with no order, postponed messages that fill the prefetch go to the back of the queue, so that others can run.
     */
    @CheckReturnValue
    static Result<Void, HandlerError> postpone(String reason, @Nullable Throwable cause) {
        return Result.err(new HandlerError(FailureKind.POSTPONED, reason, cause));
    }

    /** Makes a publish, or any other step, the handler's outcome: an Err rejects, and a Defect retries. */
    @CheckReturnValue
    static Result<Void, HandlerError> after(Result<?, ?> step) {
        if (step instanceof Result.Err<?, ?> failed) {
            return reject(Thrown.describe(failed.error()));
        }
        if (step instanceof Result.Defect<?, ?> broken) {
            return retry(Thrown.describe(broken.cause()), broken.cause());
        }
        return step == null ? reject("Handler.after() was given null") : Result.ok();
    }
}
