package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.util.ArrayList;
import java.util.List;

/** Checks one worker's rate limit and breaker from the outside, by the starts and the ends of its handlers. */
final class FlowChecks {
    private final FlowPolicy flow;
    private final List<Long> starts = new ArrayList<>();

    private int failuresInARow;
    private boolean open;
    private long lastStart;

    FlowChecks(FlowPolicy flow) {
        this.flow = flow;
    }

    void handlerStarts(int messages, long now) {
        Violation.unless(
                messages <= (flow.batch() == null ? 1 : flow.batch().size()), "the batch was too large", messages);
        starts.add(now);
        if (flow.rate() != null && starts.size() > flow.rate().starts()) {
            long earlier = starts.get(starts.size() - 1 - flow.rate().starts());
            Violation.unless(now - earlier >= flow.rate().period().toNanos(), "the rate limit was exceeded", now);
        }
        Violation.unless(
                !open || now - lastStart >= flow.breaker().every().toNanos(),
                "a handler started while the breaker was open",
                now);
        lastStart = now;
    }

    /** An Error may have kept the worker from counting one. */
    void forgetFailures() {
        failuresInARow = 0;
        open = false;
    }

    boolean isOpen() {
        return open;
    }

    /** The failures of batches are left out, so the worker's breaker may open sooner than this one, and never later. */
    void attemptEnds(AttemptOutcome outcome, int messages) {
        if (outcome.failure() == null) {
            failuresInARow = 0;
            open = false;
        } else if (!open && flow.breaker() != null) {
            failuresInARow =
                    outcome.failure().kind() == FailureKind.REJECTED ? 0 : failuresInARow + (messages == 1 ? 1 : 0);
            open = failuresInARow >= flow.breaker().failures();
        }
    }
}
