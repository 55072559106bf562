package io.github.amqpcontract.worker.settle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.worker.HandlerError;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a delivery ended.
 *
 * @param failure null if it succeeded
 * @param reply what a successful RPC handler answered
 */
public record AttemptOutcome(
        @Nullable Failure failure, @Nullable Encoded reply) {
    public static final AttemptOutcome HANDLED = new AttemptOutcome(null, null);

    /** {@code outOfMemory} says that the handler threw because the JVM was short of memory or threads. */
    public record Failure(FailureKind kind, HandlerError error, boolean outOfMemory) {}

    public static AttemptOutcome failed(FailureKind kind, HandlerError error) {
        return new AttemptOutcome(new Failure(kind, error, false), null);
    }
}
