package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.time.Duration;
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

    private final FlowPolicy.Breaker policy;
    private Streak streak = new Streak();
    private long nextTry;
    private String lastTried = "";
    private long lastTriedSince;

    CircuitBreaker(FlowPolicy.Breaker policy) {
        this.policy = policy;
    }

    Streak streak() {
        return streak;
    }

    /** Why it holds messages back, if it does. */
    @Nullable
    String outage() {
        return streak.outage;
    }

    long opensAt() {
        return streak.outage == null ? 0 : nextTry;
    }

    void started(long now) {
        nextTry = Times.after(now, policy.every());
    }

    /** The message never reached a handler, as an invalid one does not, so the next may be tried at once. */
    void tryWasWasted() {
        nextTry = 0;
    }

    void succeeded() {
        if (streak.failures > 0) {
            streak = new Streak();
            lastTried = "";
        }
    }

    void failed(AttemptOutcome.Failure failure, long now) {
        if (streak.outage != null) {
            return;
        }
        if (!failure.kind().mayBeAnOutage()) {
            succeeded();
        } else if (++streak.failures >= policy.failures()) {
            streak.outage = "after " + streak.failures + " failures in a row, one message is tried every "
                    + policy.every().toMillis() + " ms. The last failure was: "
                    + failure.error().reason();
            started(now);
        }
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
