package io.github.amqpcontract.worker.settle;

/** What became of a delivery's copy or reply. */
public enum PublishResult {
    CONFIRMED,
    /** The queue that it was for is full. */
    QUEUE_FULL,
    /** The broker will never take it, as when its size limit has been lowered. */
    IMPOSSIBLE,
    /** Another try may succeed. */
    FAILED
}
