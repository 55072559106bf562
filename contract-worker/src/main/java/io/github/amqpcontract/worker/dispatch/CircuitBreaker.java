package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** After some failures in a row it opens, and allows one start in each period until one succeeds. */
final class CircuitBreaker {
    /** After this long, a message that is all that can be tried may be the cause itself. */
    static final Duration PATIENCE = Duration.ofHours(1);

    /** The failures since the handler last showed that it works. */
    static final class Streak {
        private int failures;
        private @Nullable String outage;

        boolean openedTheBreaker() {
            return outage != null;
        }
    }

    private final FlowPolicy.@Nullable Breaker policy;
    Streak streak = new Streak();
    private long nextTry;
    private String lastTried = "";
    private long lastTriedSince;

    /** With no policy it never opens. */
    CircuitBreaker(FlowPolicy.@Nullable Breaker policy) {
        this.policy = policy;
    }

    boolean isUsed() {
        return policy != null;
    }

    /** Why it holds messages back, if it does. */
    @Nullable
    String outage() {
        return streak.outage;
    }

    long opensAt() {
        return streak.outage == null ? 0 : nextTry;
    }

    void started(HandlerTask<?> task, long now) {
        task.probes = streak.outage != null;
        nextTry = task.probes && policy != null ? Times.after(now, policy.every()) : nextTry;
    }

    /** The try has shown nothing, so the next message may be tried at once. */
    void neverBegan(HandlerTask<?> task) {
        nextTry = task.probes ? 0 : nextTry;
    }

    /**
     * A handler that began before the breaker opened says nothing about the outage's end. Nor do the halves of a failed batch
     * say anything new, since one bad message fails several of them in a row.
     */
    void attemptEnded(HandlerTask<?> task, List<AttemptOutcome> outcomes, long now) {
        if (policy == null || !task.begun || (streak.outage != null && !task.probes)) {
            return;
        }
        AttemptOutcome.Failure telling = null;
        for (AttemptOutcome outcome : outcomes) {
            if (outcome.failure() == null) {
                handlerWorks();
                return;
            }
            telling = telling == null || telling.kind() == FailureKind.INVALID ? outcome.failure() : telling;
        }
        if (telling == null || streak.outage != null || (task.size() > 1 && task.deliveries.get(0).half != null)) {
            return;
        }
        if (!telling.kind().mayBeAnOutage()) {
            handlerWorks();
        } else if (++streak.failures >= policy.failures()) {
            streak.outage = "after " + streak.failures + " failures in a row, one message is tried every "
                    + policy.every().toMillis() + " ms. The last failure was: "
                    + telling.error().reason();
            nextTry = Times.after(now, policy.every());
        }
    }

    private void handlerWorks() {
        streak = streak.failures > 0 ? new Streak() : streak;
        lastTried = "";
    }

    /** Records which message has failed while it is open. */
    void tried(String identity, long now) {
        if (!identity.equals(lastTried)) {
            lastTried = identity;
            lastTriedSince = now;
        }
    }

    boolean hasLongTriedOnlyOne(long now) {
        return now >= Times.after(lastTriedSince, PATIENCE);
    }
}
