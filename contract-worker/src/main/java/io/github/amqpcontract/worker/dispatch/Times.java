package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;

/** Arithmetic on the engine's times, which are nanoseconds. */
final class Times {
    static final long NEVER = Long.MAX_VALUE;

    /** About 70 years, which is safe from overflow. */
    private static final long FURTHEST = Long.MAX_VALUE / 4;

    private Times() {}

    static long after(long now, Duration delay) {
        return now + (delay.toSeconds() < FURTHEST / 1_000_000_000 ? delay.toNanos() : FURTHEST);
    }

    /** The earlier of the two, ignoring a candidate that has passed. */
    static long earlier(long best, long candidate, long now) {
        return candidate > now && candidate < best ? candidate : best;
    }
}
