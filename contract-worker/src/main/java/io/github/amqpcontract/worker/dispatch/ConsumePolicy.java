package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.util.List;

/**
 * How one queue of the contract is consumed.
 *
 * @param keyed whether each delivery's key is found before it runs, as for {@code orderedBy} and partitions
 * @param prefetch for each partition
 * @param concurrency for the partitions together, like {@code maxAbandoned} and the flow
 */
public record ConsumePolicy(
        SettlePolicy settle, boolean keyed, int prefetch, int concurrency, int maxAbandoned, FlowPolicy flow) {
    /** AMQP has 16 bits for it. */
    public static final int MAX_PREFETCH = 65_535;

    public ConsumePolicy withLimit(DeliveryLimit limit) {
        return new ConsumePolicy(settle.withLimit(limit), keyed, prefetch, concurrency, maxAbandoned, flow);
    }

    /** The queues on the broker: the partitions, or else the queue itself. */
    public List<Queue> consumed() {
        List<Queue> partitions = settle.queue().partitions();
        return partitions.isEmpty() ? List.of(settle.queue()) : partitions;
    }

    public boolean isStream() {
        return settle.queue().isStream();
    }

    public boolean hasSingleActiveConsumer() {
        return Boolean.TRUE.equals(consumed().get(0).arguments().get(Arguments.SINGLE_ACTIVE_CONSUMER));
    }

    DeliveryLimit limit() {
        return settle.limit();
    }

    /** Whether a copy at the back of the queue can stand in for a delivery that has no key. */
    boolean takesCopies() {
        return !isStream() && !settle.queue().isPerInstance();
    }

    /** Whether a delivery that nears the limit is replaced by a copy. That would undo a count of requeued retries. */
    boolean renewsNearLimit() {
        return !keyed && takesCopies() && !settle.needsTheLimitForRetries();
    }

    /** Whether a new consumer has to wait until the broker has dropped our last one, which may hold earlier messages. */
    boolean waitsForLastConsumer() {
        return keyed && takesCopies() && !hasSingleActiveConsumer();
    }

    /** Whether the engine may ask how many consumers or messages the queue has. */
    public boolean needsCounts() {
        return waitsForLastConsumer() || hasSingleActiveConsumer();
    }

    /** Whether a retry can ever be a copy, as opposed to waiting in the worker or being requeued. */
    public boolean copiesRetries(boolean allSourcesKeyed) {
        return !allSourcesKeyed && !settle.requeues(settle.queue().retry().maxRetries() - 1);
    }
}
