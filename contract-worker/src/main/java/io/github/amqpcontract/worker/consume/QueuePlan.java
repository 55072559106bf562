package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.handle.QueueHandlers;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one queue on the broker is consumed: one of the contract's, or a partition.
 *
 * @param streamStart gives a value of {@code x-stream-offset}
 * @param onMissed hears that a per-instance queue was away for a while
 */
public record QueuePlan(
        Queue queue,
        QueueHandlers handlers,
        ConsumePolicy policy,
        String consumerTag,
        boolean exclusive,
        Map<String, Object> arguments,
        Supplier<Object> streamStart,
        @Nullable OffsetCheckpoint checkpoint,
        Runnable onMissed) {}
