package io.github.amqpcontract.worker;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a delivery after an attempt. Deciding is pure; {@link Processor} carries it out.
 *
 * @param delay how long until the next attempt, for {@code WAIT} and {@code HOLD}
 */
record Decision(Action action, Duration delay) {
    enum Action {
        ACK,
        /** A copy goes to the back of the queue. */
        REQUEUE,
        /** A copy goes to a wait queue. */
        WAIT,
        /** The worker keeps it for the next attempt. */
        HOLD,
        /** The worker keeps it, and repeats this attempt. */
        POSTPONE,
        DEAD_LETTER,
        DROP
    }

    private static final Decision ACK = new Decision(Action.ACK, Duration.ZERO);

    /**
     * Decides.
     *
     * @param inPlace whether a retry has to keep its place in the order
     * @param chance a number from 0 up to 1, for the jitter
     */
    static Decision after(@Nullable HandlerError error, int attempt, Queue queue, boolean inPlace, double chance) {
        if (error == null) {
            return ACK;
        }
        if (error.kind() == HandlerError.Kind.POSTPONED) {
            return new Decision(Action.POSTPONE, Duration.ZERO);
        }
        if (error.kind() != HandlerError.Kind.RETRYABLE
                || attempt > queue.retry().maxRetries()) {
            return new Decision(queue.dropsPoison() ? Action.DROP : Action.DEAD_LETTER, Duration.ZERO);
        }
        Duration delay = delay(queue.retry(), attempt, chance);
        if (inPlace) {
            return new Decision(Action.HOLD, delay);
        }
        return new Decision(queue.retry().delayAfter(attempt).isZero() ? Action.REQUEUE : Action.WAIT, delay);
    }

    private static Duration delay(Retry retry, int attempt, double chance) {
        double spread = retry.delayAfter(attempt).toMillis() * (retry.hasJitter() ? 0.5 + chance : 1);
        return Duration.ofMillis(
                (long) Math.min(spread, (double) retry.maxDelay().toMillis()));
    }

    /** The most that one message's retries can wait in all. */
    static Duration longestWait(Retry retry) {
        Duration total = Duration.ZERO;
        Duration last = delay(retry, retry.maxRetries(), 1);
        for (int attempt = 1; attempt <= retry.maxRetries(); attempt++) {
            Duration delay = delay(retry, attempt, 1);
            if (delay.equals(last)) {
                return total.plus(delay.multipliedBy(retry.maxRetries() - attempt + 1L));
            }
            total = total.plus(delay);
        }
        return total;
    }
}
