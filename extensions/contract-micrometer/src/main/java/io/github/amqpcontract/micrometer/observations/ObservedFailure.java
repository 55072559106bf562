package io.github.amqpcontract.micrometer.observations;

import io.github.amqpcontract.worker.HandlerError;
import org.jspecify.annotations.Nullable;

/** A failure that was returned as a value. Only an exception can mark an observation as failed; this one is never thrown. */
final class ObservedFailure extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_REASON = 1_024;

    ObservedFailure(String reason, @Nullable Throwable cause) {
        super(reason.substring(0, Math.min(reason.length(), LONGEST_REASON)), cause, false, false);
    }

    static ObservedFailure of(HandlerError error) {
        return new ObservedFailure(error.reason(), error.cause().orElse(null));
    }
}
