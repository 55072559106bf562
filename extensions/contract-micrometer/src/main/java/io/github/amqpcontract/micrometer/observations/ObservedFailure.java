package io.github.amqpcontract.micrometer.observations;

import org.jspecify.annotations.Nullable;

/** A failure that was returned as a value. Only an exception can mark an observation as failed; this one is never thrown. */
final class ObservedFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    ObservedFailure(String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
    }
}
