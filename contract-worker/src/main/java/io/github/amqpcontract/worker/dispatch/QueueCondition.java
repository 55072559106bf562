package io.github.amqpcontract.worker.dispatch;

/** Why a queue is not being worked through as it should be. */
public record QueueCondition(Kind kind, String cause) {
    public enum Kind {
        /** It has no subscription, and is trying to get one. */
        NOT_CONSUMING,
        /** Deliveries are held through an outage, and tried again. */
        HOLDING,
        /** No handler can start. */
        BLOCKED
    }
}
