package io.github.amqpcontract.worker;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells a slow database from a slow message, by whether one handler's transactions succeed between its timeouts. Times are
 * those of {@link System#nanoTime}. Thread-safe; the monitor guards all but {@code succeeded}.
 */
final class SlowSpell {
    /** A timeout after a longer gap begins a new spell, and what succeeded before it says nothing about that. */
    private static final long LONGEST_GAP = TimeUnit.MINUTES.toNanos(1);

    private static final long PATIENCE = TimeUnit.HOURS.toNanos(1);

    private final AtomicBoolean succeeded = new AtomicBoolean();
    private boolean hasTimedOut;
    private long lastTimeout;
    private long waitingSince;

    void succeeded() {
        if (!succeeded.get()) {
            succeeded.set(true);
        }
    }

    /** Notes a try that timed out. True if a transaction has succeeded between the spell's previous timeout and this one. */
    synchronized boolean timedOut(long began, long ended) {
        boolean goesOn = hasTimedOut && began - lastTimeout < LONGEST_GAP;
        boolean othersSucceed = succeeded.getAndSet(false);
        if (!goesOn || othersSucceed) {
            waitingSince = ended;
        }
        hasTimedOut = true;
        lastTimeout = ended;
        return goesOn && othersSucceed;
    }

    /**
     * True once for each hour of nothing but timeouts. A message that is alone, or that holds up all the others, would
     * otherwise be postponed for ever.
     */
    synchronized boolean losePatience(long now) {
        if (now - waitingSince < PATIENCE) {
            return false;
        }
        waitingSince = now;
        return true;
    }
}
