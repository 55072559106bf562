package io.github.amqpcontract.jdbc.outbox;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Knows why a dispatcher's rows are not moving. The dispatcher's thread keeps it up to date, and any thread may ask. */
final class DispatchProgress {
    /** A step that takes this long is stuck, and failures that go on for this long are more than a hiccup. */
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private record Step(String waitingFor, long since) {}

    /** Publishes that failed through no fault of their rows, with no confirm between them. */
    private record FailedPublishes(String lastReason, long first, long last) {}

    private final LongSupplier nanoTime;
    private final long failureMemoryNanos;
    private volatile @Nullable Step step;
    private volatile @Nullable String roundFailure;
    private volatile @Nullable FailedPublishes failedPublishes;

    /** A row that is not tried again within {@code longestRetry} has gone to another dispatcher, or been discarded. */
    DispatchProgress(LongSupplier nanoTime, Duration longestRetry) {
        this.nanoTime = nanoTime;
        this.failureMemoryNanos = longestRetry.plus(PATIENCE).toNanos();
    }

    /** The thread begins something that should be quick, and that it cannot cut short. */
    void waitingFor(String what) {
        step = new Step(what, nanoTime.getAsLong());
    }

    void idle() {
        step = null;
    }

    /** True unless the round before had failed too. */
    boolean roundFailed(String reason) {
        boolean first = roundFailure == null;
        roundFailure = reason;
        return first;
    }

    /** True if the round before had failed. */
    boolean roundSucceeded() {
        boolean recovered = roundFailure != null;
        roundFailure = null;
        return recovered;
    }

    void published() {
        failedPublishes = null;
    }

    void publishFailed(String reason) {
        long now = nanoTime.getAsLong();
        FailedPublishes earlier = recentFailures(now);
        failedPublishes = new FailedPublishes(reason, earlier == null ? now : earlier.first, now);
    }

    /** What keeps the dispatcher's own thread from its work. */
    Optional<String> loopTrouble() {
        Step current = step;
        long waited = current == null ? 0 : nanoTime.getAsLong() - current.since;
        if (roundFailure == null && current != null && waited >= PATIENCE.toNanos()) {
            return Optional.of("the dispatcher has waited "
                    + Duration.ofNanos(waited).toSeconds() + " s for " + current.waitingFor);
        }
        return Optional.ofNullable(roundFailure);
    }

    /** Why the broker has taken none of its rows for a while. */
    Optional<String> publishTrouble() {
        return Optional.ofNullable(recentFailures(nanoTime.getAsLong()))
                .filter(failed -> failed.last - failed.first >= PATIENCE.toNanos())
                .map(failed -> "every publish fails: " + failed.lastReason);
    }

    private @Nullable FailedPublishes recentFailures(long now) {
        FailedPublishes failed = failedPublishes;
        return failed != null && now - failed.last < failureMemoryNanos ? failed : null;
    }
}
