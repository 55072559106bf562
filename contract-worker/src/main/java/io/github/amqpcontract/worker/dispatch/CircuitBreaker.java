package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import org.jspecify.annotations.Nullable;

/** After some retryable failures in a row it allows one start in each period, until one succeeds. */
final class CircuitBreaker {
    private final FlowPolicy.Breaker policy;

    private int failuresInARow;
    private long nextProbe;
    private @Nullable String outage;

    CircuitBreaker(FlowPolicy.Breaker policy) {
        this.policy = policy;
    }

    /** Why it holds messages back, if it does. */
    @Nullable
    String outage() {
        return outage;
    }

    long opensAt(long now) {
        return outage == null ? now : nextProbe;
    }

    void started(long now) {
        nextProbe = EngineTimer.after(now, policy.every());
    }

    /** The message never reached a handler, as an invalid one does not, so the next may be tried at once. */
    void probeWasWasted() {
        nextProbe = 0;
    }

    void succeeded() {
        failuresInARow = 0;
        outage = null;
    }

    void failed(AttemptOutcome.Failure failure, long now) {
        if (outage != null) {
            return;
        }
        failuresInARow = failure.kind() == FailureKind.RETRYABLE || failure.kind() == FailureKind.POSTPONED
                ? failuresInARow + 1
                : 0;
        if (failuresInARow >= policy.failures()) {
            outage = "after " + failuresInARow + " failures in a row, one message is tried every "
                    + policy.every().toMillis() + " ms. The last failure was: "
                    + failure.error().reason();
            started(now);
        }
    }
}
