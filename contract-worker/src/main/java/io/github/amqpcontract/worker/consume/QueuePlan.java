package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.handle.QueueHandlers;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one queue of the contract is consumed.
 *
 * @param arguments those of {@code basic.consume}, for each partition or else for the queue
 * @param streamStart gives a value of {@code x-stream-offset}
 * @param onMissed hears that a per-instance queue was away for a while
 */
public record QueuePlan(
        Queue queue,
        QueueHandlers handlers,
        ConsumePolicy policy,
        String consumerTag,
        boolean exclusive,
        List<Map<String, Object>> arguments,
        Supplier<Object> streamStart,
        @Nullable OffsetCheckpoint checkpoint,
        Runnable onMissed) {

    /** The queue on the broker, or the contract's for a negative number. */
    Queue consumed(int partition) {
        return partition < 0 ? queue : policy.consumed().get(partition);
    }

    /** The lowest delivery limit with which the broker accepted the queue or its partitions, if we declared them. */
    OptionalInt acceptedLimit(ServiceSetup setup) {
        return policy.consumed().stream()
                .flatMapToInt(each -> setup.deliveryLimit(each.name()).stream())
                .min();
    }

    QueuePlan withLimitsFrom(ServiceSetup setup) {
        OptionalInt accepted = acceptedLimit(setup);
        ConsumePolicy known =
                accepted.isEmpty() ? policy : policy.withLimit(DeliveryLimit.exactly(accepted.getAsInt()));
        return new QueuePlan(
                queue, handlers, known, consumerTag, exclusive, arguments, streamStart, checkpoint, onMissed);
    }

    /** Whether its messages cannot be renewed, and it has a low limit that the contract did not ask for. */
    boolean needsAHigherLimit(ServiceSetup setup) {
        boolean known = acceptedLimit(setup).isPresent()
                || queue.isExisting()
                || setup.topology().isCompatibleWithTypeScript();
        return known
                && policy.keyed()
                && policy.settle().limit().returns() <= BrokerQueues.EARLIER_LIMIT
                && !queue.arguments().containsKey(Arguments.DELIVERY_LIMIT);
    }
}
