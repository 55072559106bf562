package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;

/** Decides when a handler of one queue may start, by the rate limit and the circuit breaker. */
final class StartGate {
    private static final FlowPolicy.Rate ANY_RATE = new FlowPolicy.Rate(Integer.MAX_VALUE, Duration.ZERO);

    final CircuitBreaker breaker;
    private final FlowPolicy.Rate rate;

    /** When each of the latest starts stops counting against the rate, earliest first. */
    private final ArrayDeque<Long> expiries = new ArrayDeque<>();

    /** A start counts from when its task is given out, but its period runs from when its handler begins, after decoding. */
    private int aboutToBegin;

    StartGate(FlowPolicy flow) {
        this.rate = Objects.requireNonNullElse(flow.rate(), ANY_RATE);
        this.breaker = new CircuitBreaker(flow.breaker());
    }

    /** The earliest time of another start. It is unknown while that depends on one that is about to begin. */
    long opensAt() {
        boolean used = aboutToBegin + expiries.size() >= rate.starts();
        return Math.max(breaker.opensAt(), !used ? 0 : expiries.isEmpty() ? Times.NEVER : expiries.element());
    }

    void started(HandlerTask<?> task, long now) {
        while (!expiries.isEmpty() && expiries.element() <= now) {
            expiries.remove();
        }
        aboutToBegin++;
        task.holdsStart = true;
        breaker.started(task, now);
    }

    /** A task that has been taken back may still begin, and then counts all the same. */
    void handlerBegins(HandlerTask<?> task, long now) {
        aboutToBegin -= task.holdsStart ? 1 : 0;
        task.holdsStart = false;
        task.begun = true;
        expiries.add(Times.after(now, rate.period()));
        if (aboutToBegin + expiries.size() > rate.starts()) {
            expiries.remove();
        }
    }

    /** Gives back the start of a task whose handler never began, as that of an invalid message does not. */
    void taskEnded(HandlerTask<?> task) {
        if (task.holdsStart) {
            aboutToBegin--;
            task.holdsStart = false;
            breaker.neverBegan(task);
        }
    }
}
