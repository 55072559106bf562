package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.ArrayList;
import java.util.List;

/** Checks one worker's rate limit and breaker from the outside, by the starts and the ends of its handlers. */
final class FlowChecks {
    private final FlowPolicy flow;
    private final List<Long> starts = new ArrayList<>();

    private int failuresInARow;
    private boolean open;
    private long lastStartOrOpening;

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
                !open || now - lastStartOrOpening >= flow.breaker().every().toNanos(),
                "a handler started while the breaker was open",
                now);
        lastStartOrOpening = now;
    }

    void attemptEnds(AttemptOutcome outcome, long now) {
        if (outcome.failure() == null) {
            failuresInARow = 0;
            open = false;
        } else if (!open && flow.breaker() != null) {
            failuresInARow = outcome.mayBeAnothersFault() ? 0 : failuresInARow + 1;
            open = failuresInARow >= flow.breaker().failures();
            lastStartOrOpening = now;
        }
    }
}
