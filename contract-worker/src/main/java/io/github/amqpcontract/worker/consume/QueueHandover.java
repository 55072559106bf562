package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.topology.MigrationRecord;
import io.github.amqpcontract.client.topology.MigrationWatch;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a worker consumes a replaced queue, and when its successor. After the start, its watch's looks own it.
 *
 * <p>To keep order, the new queue waits until the old one is worked off. The broker does not count unacked messages, so that
 * shows only once the old queue has no consumer. Each worker therefore lets go of it when it runs empty, and takes it up again if
 * messages come back. Whoever then finds it empty and unused records that, for all.
 */
final class QueueHandover implements MigrationWatch.Follower {
    /** The old queue was once empty while this channel was its only consumer. {@code lastTag} is unknown until the next look. */
    private record Backlog(ChannelEffects channel, long lastTag) {
        static final long UNKNOWN = Long.MAX_VALUE;
    }

    private final QueueConsumer old;
    private final QueueConsumer successor;
    private final boolean addressedDirectly;
    private final boolean keepsOrder;

    private @Nullable Deadline lastArrivals;
    private @Nullable Backlog backlog;
    private boolean mayRecord = true;

    QueueHandover(QueueConsumer old, QueueConsumer successor, MigrationWatch watch) {
        ConsumePolicy policy = successor.plan().policy();
        this.old = old;
        this.successor = successor;
        this.addressedDirectly = watch.replacement().isAddressedDirectly();
        this.keepsOrder = policy.keyed() || policy.concurrency() == 1 || policy.hasSingleActiveConsumer();
        MigrationStep step = watch.step();
        old.allow(needsTheOld(step));
        successor.allow(mayBegin(step));
    }

    private boolean mayBegin(MigrationStep step) {
        return step.isAtLeast(keepsOrder ? MigrationStep.DRAINED : MigrationStep.BEGUN);
    }

    /** Ordered retries wait in the worker, so what comes later to such a queue is a repeat, and would run out of turn. */
    private boolean needsTheOld(MigrationStep step) {
        return step == MigrationStep.DRAINED
                ? addressedDirectly || !successor.plan().handlers().areAllOrdered()
                : step != MigrationStep.RETIRED;
    }

    @Override
    public boolean looked(MigrationStep step, MigrationRecord record) throws IOException {
        successor.allow(mayBegin(step));
        if (step == MigrationStep.SWITCHED) {
            workOff(record);
            return true;
        }
        // For as long as it holds a delivery it stays a consumer, and migrate deletes no queue that has one.
        boolean goesOn = needsTheOld(step) || (old.isAllowed() && !holdsNothing());
        old.allow(goesOn);
        return goesOn || step != MigrationStep.RETIRED;
    }

    private void workOff(MigrationRecord record) throws IOException {
        lastArrivals = lastArrivals == null ? Deadline.in(MigrationWatch.LAST_ARRIVALS) : lastArrivals;
        if (!lastArrivals.hasPassed()) {
            return;
        }
        EngineSnapshot.Channel<ReceivedMessage> active = activeChannel();
        List<Queue> queues = record.replacement().oldConsumed();
        QueueLoad load = QueueLoad.of(record.calls(), queues);
        if (mayRecord
                && (hasFinishedBacklog(active)
                        || (load.seemsIdle() && QueueLoad.isIdle(record.calls(), record.replacement(), queues)))) {
            mayRecord = record.write(MigrationStep.DRAINED).isEmpty();
            backlog = null;
        } else if (load.consumers() == 0 && load.ready() > 0) {
            old.allow(true);
        } else if (backlog == null && load.consumers() > 0 && load.ready() == 0) {
            if (addressedDirectly && mayRecord && active != null && load.consumers() == 1) {
                backlog = new Backlog(active.effects(), Backlog.UNKNOWN);
            } else if (holdsNothing()) {
                old.allow(false);
            }
        }
    }

    /**
     * Earlier releases may address the old queue without pause, so that it is never found empty with no consumer. Its last
     * consumer can still tell when it has finished all that the queue had at some moment after the switch.
     */
    private boolean hasFinishedBacklog(EngineSnapshot.@Nullable Channel<ReceivedMessage> active) {
        if (backlog == null || active == null || !active.effects().equals(backlog.channel())) {
            backlog = null;
            return false;
        }
        long lastTag = Math.min(backlog.lastTag(), active.lastTag());
        backlog = new Backlog(active.effects(), lastTag);
        return active.held().stream().allMatch(delivery -> delivery.tag() > lastTag);
    }

    /** The old queue's one channel, if it has had a delivery and so is no standby. */
    private EngineSnapshot.@Nullable Channel<ReceivedMessage> activeChannel() {
        List<EngineSnapshot.Partition<ReceivedMessage>> partitions =
                old.snapshot().partitions();
        EngineSnapshot.Channel<ReceivedMessage> channel = partitions.get(0).channel();
        return partitions.size() == 1 && partitions.get(0).consuming() && channel != null && channel.lastTag() > 0
                ? channel
                : null;
    }

    private boolean holdsNothing() {
        return old.snapshot().partitions().stream()
                .map(EngineSnapshot.Partition::channel)
                .allMatch(channel -> channel == null || channel.held().isEmpty());
    }
}
