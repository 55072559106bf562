package io.github.amqpcontract.worker.settle;

import java.time.Duration;

/**
 * What happens to a delivery next.
 *
 * @param delay how long until the next attempt, where there is to be one
 */
public record Decision(Action action, Duration delay) {
    public static final Decision ACK = now(Action.ACK);
    public static final Decision RENEW = now(Action.RENEW);

    public enum Action {
        ACK,
        /** The reply is published, and then the request is acked. */
        REPLY,
        /** The broker puts it back, and counts that as a failure. */
        REQUEUE,
        /** A copy goes to the back of its queue. */
        RETRY_AT_BACK,
        /** A copy goes to a wait queue. */
        RETRY_AFTER_WAIT,
        /** It has come back before the time that its handler named. A copy goes to a wait queue, at the same attempt. */
        WAIT_LONGER,
        /** The worker keeps it for the next attempt. */
        RETRY_IN_PLACE,
        /** The worker keeps it, and repeats this attempt. */
        POSTPONE,
        /** A copy goes to the back of its queue, at the same attempt, to make way or so that its delivery count starts afresh. */
        RENEW,
        /** A copy goes to the dead-letter exchange. */
        DEAD_LETTER,
        /** The broker dead-letters it if the queue or a policy gives it a way to, and otherwise discards it. */
        REJECT,
        /** Its copy was not placed. The worker keeps the original, and publishes the copy again. */
        PUBLISH_AGAIN
    }

    static Decision now(Action action) {
        return new Decision(action, Duration.ZERO);
    }

    public boolean usesNoAttempt() {
        return action == Action.POSTPONE || action == Action.RENEW || action == Action.WAIT_LONGER;
    }

    /** Whether the message gets no further attempt. */
    public boolean givesUp() {
        return action == Action.DEAD_LETTER || action == Action.REJECT;
    }
}
