package io.github.amqpcontract.worker.inspect;

/**
 * Why a queue is not being worked through as it should be.
 *
 * @param partition the one that it concerns, or -1 for the whole queue
 */
public record QueueCondition(Kind kind, int partition, String cause) {
    public enum Kind {
        /** It has no subscription, and is trying to get one. */
        NOT_CONSUMING,
        /** An outage holds up the queue, and deliveries are tried again. */
        HOLDING,
        /** No handler can start. */
        BLOCKED,
        /** Some messages are held up, while others can be handled. */
        DEGRADED
    }
}
