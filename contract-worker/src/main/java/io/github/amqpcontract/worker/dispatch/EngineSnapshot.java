package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.settle.Caution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An engine's state at one moment, for those who explain it.
 *
 * @param nextStart when a task can begin: now if one can at once, and {@code Long.MAX_VALUE} if no time is known
 */
public record EngineSnapshot<M>(
        ConsumePolicy policy,
        long now,
        List<Partition<M>> partitions,
        List<M> running,
        int freeSlots,
        int abandoned,
        @Nullable String breakerOutage,
        long gateOpensAt,
        long nextStart) {
    /** {@code changing} says that it is opening, closing or awaiting an answer. {@code channel} is null if it has none. */
    public record Partition<M>(
            @Nullable String outage,
            boolean resting,
            boolean consuming,
            boolean changing,
            @Nullable Channel<M> channel) {}

    /** Only the deliveries up to the tag {@code runsUpTo} may begin. */
    public record Channel<M>(
            ChannelEffects effects,
            List<Held<M>> held,
            boolean subscribed,
            boolean owesAcks,
            long lastTag,
            long runsUpTo,
            long progressAt) {}

    public record Held<M>(
            M message,
            long tag,
            Stage stage,
            Caution caution,
            long wakeAt,
            int postponements,
            boolean lacksRoom,
            boolean copyRefused,
            @Nullable String heldUpBy) {}
}
