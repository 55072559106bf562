package io.github.amqpcontract.worker.settle;

/** What is sent to the broker to settle deliveries. A channel's commands must be sent in the order they were made in. */
public sealed interface SettleCommand {
    /** One ack for all up to {@code tags[covered - 1]}, and one for each tag after that. The tags ascend. */
    @SuppressWarnings("ArrayRecordComponent") // it is made for each batch of acks, and never compared
    record Ack(long[] tags, int covered) implements SettleCommand {
        public int frames() {
            return tags.length - Math.max(0, covered - 1);
        }
    }

    /** After a failed attempt. */
    record Reject(long tag, boolean requeue) implements SettleCommand {}

    /** Returns all unsettled deliveries up to this one. From RabbitMQ 4.3 that does not count toward the delivery limit. */
    record HandBack(long lastTag) implements SettleCommand {}
}
