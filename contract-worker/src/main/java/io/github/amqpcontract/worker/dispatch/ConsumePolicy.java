package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;

/**
 * How one queue is consumed.
 *
 * @param keyed whether a source on it has {@code orderedBy}, so that each delivery's key is found before it runs
 * @param hasPriority whether its consumer has a priority, by which the broker may make another one active
 */
public record ConsumePolicy(
        SettlePolicy settle,
        boolean keyed,
        int prefetch,
        int concurrency,
        int maxAbandoned,
        FlowPolicy flow,
        boolean hasPriority) {
    /** AMQP has 16 bits for it. */
    public static final int MAX_PREFETCH = 65_535;

    public ConsumePolicy(SettlePolicy settle, boolean keyed, int prefetch, int concurrency, int maxAbandoned) {
        this(settle, keyed, prefetch, concurrency, maxAbandoned, FlowPolicy.NONE, false);
    }

    boolean isStream() {
        return settle.queue().isStream();
    }

    boolean hasSingleActiveConsumer() {
        return Boolean.TRUE.equals(settle.queue().arguments().get(Arguments.SINGLE_ACTIVE_CONSUMER));
    }

    DeliveryLimit limit() {
        return settle.limit();
    }

    /** A cancel would start a standby consumer while our handlers run, and a stream needs none. */
    boolean mayCancel() {
        return !hasSingleActiveConsumer() && !isStream();
    }

    /** Whether order matters, and the queue hands out returned messages in the order in which they came back. */
    boolean returnsInTurn() {
        return keyed && QueueTypes.isQuorum(settle.queue());
    }

    /**
     * Whether a new consumer takes one message at first, to see how often those at the head have come back. To widen, it is
     * replaced. A broker that hands over by priority would then not wait for that first message.
     */
    boolean startsWithOne() {
        return returnsInTurn() && limit().declared() && prefetch > 1 && !(hasPriority && hasSingleActiveConsumer());
    }

    /** Whether a consumer that becomes the active one needs a {@link TakeoverCheck}. */
    boolean checksTakeover() {
        return returnsInTurn() && hasSingleActiveConsumer();
    }

    /** Whether a new consumer has to wait until the broker has dropped our last one, which may hold earlier messages. */
    boolean waitsForLastConsumer() {
        return keyed
                && !isStream()
                && !hasSingleActiveConsumer()
                && !settle.queue().isPerInstance();
    }

    /** Whether a retry can ever be a copy, as opposed to waiting in the worker or being requeued. */
    public boolean copiesRetries(boolean allSourcesKeyed) {
        return !allSourcesKeyed
                && !(settle.countsRequeues()
                        && limit().allowsRequeue(settle.queue().retry().maxRetries() - 1));
    }

    /** Whether the engine has to be told how many messages and consumers the queue has before it subscribes. */
    public boolean needsCounts() {
        return startsWithOne() || waitsForLastConsumer();
    }
}
