package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when a handler of one queue may start, by the rate limit and the circuit breaker. */
final class StartGate {
    private final @Nullable RateWindow rate;
    final @Nullable CircuitBreaker breaker;

    StartGate(FlowPolicy flow) {
        this.rate = flow.rate() == null ? null : new RateWindow(flow.rate());
        this.breaker = flow.breaker() == null ? null : new CircuitBreaker(flow.breaker());
    }

    /** Why the breaker holds messages back, if it does. */
    @Nullable
    String outage() {
        return breaker == null ? null : breaker.outage();
    }

    /** When the rate limit and the breaker next allow a start. */
    long opensAt() {
        return Math.max(rate == null ? 0 : rate.opensAt(), breaker == null ? 0 : breaker.opensAt());
    }

    void started(HandlerTask<?> task, long now) {
        task.holdsStart = true;
        task.probes = outage() != null;
        if (rate != null) {
            rate.reserve(now);
        }
        if (breaker != null) {
            breaker.started(now);
        }
    }

    /** A task that has been taken back may still begin, and then counts all the same. */
    void handlerBegins(HandlerTask<?> task, long now) {
        if (rate != null) {
            if (task.holdsStart) {
                rate.cancel();
            }
            rate.begun(now);
        }
        task.holdsStart = false;
        task.begun = true;
    }

    /**
     * A handler that began before the breaker opened says nothing about the outage's end. Nor do the halves of a failed batch
     * say anything new, since one bad message fails several of them in a row.
     */
    void attemptEnded(HandlerTask<?> task, List<AttemptOutcome> outcomes, long now) {
        if (breaker == null || !task.begun || (outage() != null && !task.probes)) {
            return;
        }
        AttemptOutcome.Failure telling = null;
        for (AttemptOutcome outcome : outcomes) {
            AttemptOutcome.Failure failure = outcome.failure();
            if (failure == null) {
                breaker.succeeded();
                return;
            }
            telling = telling == null || telling.kind() == FailureKind.INVALID ? failure : telling;
        }
        if (telling != null && (task.size() == 1 || task.deliveries.get(0).half == null)) {
            breaker.failed(telling, now);
        }
    }

    /** Gives back the start of a task whose handler never began. */
    void taskEnded(HandlerTask<?> task) {
        if (task.holdsStart && rate != null) {
            rate.cancel();
        }
        if (task.holdsStart && task.probes && breaker != null) {
            breaker.tryWasWasted();
        }
        task.holdsStart = false;
    }
}
