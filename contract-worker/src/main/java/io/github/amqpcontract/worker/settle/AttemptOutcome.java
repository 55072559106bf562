package io.github.amqpcontract.worker.settle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.worker.HandlerError;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a delivery ended.
 *
 * @param failure null if it succeeded
 * @param reply what a successful RPC handler answered
 * @param repeat whether it succeeded by finding that the message had been handled before
 */
public record AttemptOutcome(
        @Nullable Failure failure, @Nullable Encoded reply, boolean repeat) {
    public static final AttemptOutcome HANDLED = new AttemptOutcome(null, null);
    public static final AttemptOutcome REPEAT = new AttemptOutcome(null, null, true);

    public AttemptOutcome(@Nullable Failure failure, @Nullable Encoded reply) {
        this(failure, reply, false);
    }

    /**
     * Why it failed.
     *
     * @param outOfMemory whether the handler threw because the JVM was short of memory or threads
     * @param delay how long until the next attempt, if a handler has named that
     */
    public record Failure(
            FailureKind kind,
            HandlerError error,
            boolean outOfMemory,
            @Nullable Duration delay) {
        public Failure(FailureKind kind, HandlerError error, boolean outOfMemory) {
            this(kind, error, outOfMemory, null);
        }
    }

    public static AttemptOutcome failed(FailureKind kind, HandlerError error) {
        return new AttemptOutcome(new Failure(kind, error, false), null);
    }
}
