package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a queue's handlers may start, beyond there being a free slot.
 *
 * @param ackTimeout after how long the broker takes a delivery back
 */
public record FlowPolicy(
        @Nullable Batch batch,
        @Nullable Rate rate,
        @Nullable Breaker breaker,
        Duration ackTimeout) {
    public static final FlowPolicy NONE = new FlowPolicy(null, null, null, Duration.ofMinutes(30));

    /** A batch runs when it has this many messages, or its first has waited this long. */
    public record Batch(int size, Duration longestWait) {}

    /** At most this many starts in any such period. */
    public record Rate(int starts, Duration period) {}

    /** After this many failures in a row, one start in each such period. */
    public record Breaker(int failures, Duration every) {}

    /** For how long deliveries may wait for their start before they are handed back. */
    Duration longestHold() {
        return ackTimeout.dividedBy(2);
    }

    /** A batch has to start well before its first delivery would be handed back. */
    Duration longestBatchWait() {
        Duration most = ackTimeout.dividedBy(3);
        return batch == null || batch.longestWait.compareTo(most) > 0 ? most : batch.longestWait;
    }

    /** Whether the engine has to hear that a handler begins. */
    public boolean watchesHandlers() {
        return rate != null || breaker != null;
    }

    /** The most that a handler can ask a retry to wait in the worker. */
    Duration longestRetryInPlace() {
        return ackTimeout.dividedBy(4);
    }

    /** How many starts the rate allows while a delivery may be held. */
    public long startsWhileHeld() {
        return rate == null
                ? Integer.MAX_VALUE
                : rate.starts * Math.min(longestHold().dividedBy(rate.period), Integer.MAX_VALUE);
    }

    /**
     * The most deliveries that each of this many consumers should take. If the rate's period is longer than they may be held,
     * they are handed back while it is used up. One that is {@code ordered} cannot be renewed, and then goes back alone, so
     * that its count stays low.
     */
    public long usefulPrefetch(int consumers, boolean ordered) {
        long size = batch == null ? 1 : batch.size;
        if (rate != null && startsWhileHeld() == 0) {
            return ordered ? 1 : rate.starts * size;
        }
        return Math.max(1, Math.min(startsWhileHeld() / consumers, Integer.MAX_VALUE)) * size;
    }
}
