package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A moment on the monotonic clock. */
public record Deadline(long nanoTime) {
    /** About 70 years: as good as never, and safe from overflow. */
    private static final long FURTHEST = Long.MAX_VALUE / 4;

    public static Deadline in(Duration timeout) {
        return new Deadline(System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(timeout), FURTHEST));
    }

    public long nanosLeft() {
        return nanoTime - System.nanoTime();
    }

    public boolean hasPassed() {
        return nanosLeft() <= 0;
    }

    public boolean isBefore(Deadline other) {
        return nanoTime - other.nanoTime < 0;
    }

    public Deadline orEarlier(Deadline other) {
        return isBefore(other) ? this : other;
    }

    /**
     * Waits on a monitor, which the caller holds, until the condition is true or the time is up. An interrupt ends the
     * wait too, and stays set.
     *
     * @return whether the condition is true
     */
    @CanIgnoreReturnValue
    public boolean await(Object monitor, BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                long left = nanosLeft();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(monitor, left);
            }
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
