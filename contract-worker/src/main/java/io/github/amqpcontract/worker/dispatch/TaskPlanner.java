package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.DeliveryLimit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses what a thread may begin on now: a search for a key, one delivery, or a batch. */
final class TaskPlanner<M> {
    private final FlowPolicy flow;
    private final DeliveryLimit limit;
    private final EngineTimer timer;
    private final StartGate gate;
    private final SubscriptionControl<M> subscription;
    private final DeliverySettler<M> settler;
    private final WorkingMemory memory;

    // What the latest call of next() found.
    private boolean waitsForBatch;
    private boolean isInLine;
    private boolean waitsAtGate;

    TaskPlanner(
            ConsumePolicy policy,
            EngineTimer timer,
            StartGate gate,
            SubscriptionControl<M> subscription,
            DeliverySettler<M> settler,
            WorkingMemory memory) {
        this.flow = policy.flow();
        this.limit = policy.limit();
        this.timer = timer;
        this.gate = gate;
        this.subscription = subscription;
        this.settler = settler;
        this.memory = memory;
    }

    /** The delivery that a thread could begin on now. */
    @Nullable
    InFlightDelivery<M> next(@Nullable ChannelState<M> channel, long now) {
        waitsForBatch = false;
        isInLine = false;
        waitsAtGate = false;
        InFlightDelivery<M> next = channel == null ? null : subscription.next(channel);
        if (channel == null || next == null || !isQuietEnough(channel, next, now)) {
            return null;
        }
        if (channel.waiting.needsKey(next)) {
            return next;
        }
        waitsForBatch = !isBatchDue(channel, next, now);
        isInLine = !waitsForBatch && !gate.isAlwaysOpen();
        waitsAtGate = isInLine && !gate.admits(timer, now);
        if (!waitsForBatch && !waitsAtGate) {
            return next;
        }
        InFlightDelivery<M> keyless = subscription.runsAny(channel) ? channel.waiting.peekWithoutKey() : null;
        return keyless != null && isQuietEnough(channel, keyless, now) ? keyless : null;
    }

    private boolean isQuietEnough(ChannelState<M> channel, InFlightDelivery<M> delivery, long now) {
        return !settler.needsQuiet(channel, delivery)
                || (channel.renewing == 0 && timer.hasReached(channel.quietAt, now));
    }

    private boolean isBatchDue(ChannelState<M> channel, InFlightDelivery<M> first, long now) {
        FlowPolicy.Batch batch = flow.batch();
        if (batch == null || runsAlone(first) || first.half != null || !subscription.isWanted()) {
            return true;
        }
        // Keys are not found while a batch runs. Were the first to start as soon as it has its key, it would start
        // alone.
        boolean findsKeys = channel.waiting.hasWithoutKey() && channel.awaitsKey == null;
        return channel.waiting.readyCount() >= batch.size()
                || (timer.hasReached(EngineTimer.after(first.arrivedAt, batch.longestWait()), now) && !findsKeys);
    }

    /** One that may be killing workers must not take others with it, and the breaker's try must not use their attempts. */
    private boolean runsAlone(InFlightDelivery<M> delivery) {
        return delivery.batchHandler == null
                || delivery.suspect
                || limit.isNear(delivery.returns)
                || gate.outage() != null;
    }

    /** Starts on what {@link #next} gave, which has its memory, and on as many more as its batch has room and memory for. */
    HandlerTask<M> take(ChannelState<M> channel, InFlightDelivery<M> first, Runnable interrupt, long now) {
        FlowPolicy.Batch batch = flow.batch();
        boolean findsKey = channel.waiting.needsKey(first);
        List<InFlightDelivery<M>> taken = List.of(first);
        if (batch != null && !findsKey && !runsAlone(first) && subscription.runsAny(channel)) {
            taken = channel.waiting.readyWith(first, batch.size(), other -> belongsWith(first, other), memory::reserve);
        }
        channel.waiting.take(taken);
        HandlerTask<M> task = new HandlerTask<>(taken, findsKey, interrupt);
        if (!findsKey && !gate.isAlwaysOpen()) {
            gate.started(task, timer, now);
        }
        return task;
    }

    @SuppressWarnings("ReferenceEquality") // both are tokens
    private boolean belongsWith(InFlightDelivery<M> first, InFlightDelivery<M> other) {
        return other.batchHandler == first.batchHandler && other.half == first.half && !runsAlone(other);
    }

    /** Whether deliveries wait only because the options say so. */
    boolean waitsOnPurpose() {
        return waitsForBatch || waitsAtGate;
    }

    /**
     * Follows {@link #next}. An engine that could not use its turn gives it up. Deliveries that the gate has held for long
     * go back, before the broker's ack timeout takes them.
     */
    void afterLooking(@Nullable ChannelState<M> channel, boolean couldStart, long now) {
        if (gate.isAlwaysOpen()) {
            return;
        }
        if (!isInLine || !couldStart) {
            gate.leave(timer, now);
        }
        if (channel != null && waitsAtGate) {
            long oldest = channel.held.iterator().next().arrivedAt;
            if (timer.hasReached(EngineTimer.after(oldest, flow.longestHold()), now) && subscription.rest()) {
                gate.leave(timer, now);
                timer.fireBy(now);
            }
        }
    }
}
