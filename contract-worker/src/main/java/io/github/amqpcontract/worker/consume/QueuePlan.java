package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.Replacement;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.handle.QueueHandlers;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;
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

    /** The contract's name for the queue, which for a replaced one is its successor's. */
    String contractName() {
        return handlers.queue().name();
    }

    /** The same handlers and options for the queue that this one replaces, whose failures go where they always went. */
    QueuePlan ofReplaced(Replacement replacement) {
        Queue old = replacement.old();
        var ofOld = new ConsumePolicy(
                SettlePolicy.of(replacement.topology(), old),
                policy.keyed(),
                policy.prefetch(),
                policy.concurrency(),
                policy.maxAbandoned(),
                policy.flow());
        Map<String, Object> given = new HashMap<>(arguments.get(0));
        given.put(Replacement.REPLACED_BY, queue.name());
        if (!queue.partitions().isEmpty()) {
            given.remove(Arguments.CONSUMER_PRIORITY);
        }
        return new QueuePlan(
                old,
                handlers,
                ofOld,
                consumerTag,
                exclusive,
                argumentsFor(old, given),
                streamStart,
                checkpoint,
                onMissed);
    }

    /** The broker gives each partition to the worker that drew the highest number for it, so they spread with no coordinator. */
    public static List<Map<String, Object>> argumentsFor(Queue queue, Map<String, Object> given) {
        return queue.partitions().isEmpty()
                ? List.of(given)
                : ThreadLocalRandom.current()
                        .ints(queue.partitions().size(), 1, Integer.MAX_VALUE)
                        .mapToObj(priority -> Arguments.with(given, Arguments.CONSUMER_PRIORITY, priority))
                        .toList();
    }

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
