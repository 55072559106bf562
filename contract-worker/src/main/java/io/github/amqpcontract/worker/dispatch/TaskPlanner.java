package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Wish;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses what a thread begins on: a search for keys, one delivery, or a batch. */
record TaskPlanner<M>(
        ConsumePolicy policy,
        EngineEffects<M> effects,
        List<QueueSubscription<M>> subscriptions,
        WaitingDeliveries<M> waiting,
        HandlerSlots<M> slots,
        StartGate gate,
        CrashWatch<M> crashes) {
    /** Their handlers wait for the last of these keys. */
    private static final int MOST_KEYS = 32;

    /** A drain does not wait for a start or a retry that is further off. */
    private static final Duration SOON = Duration.ofSeconds(2);

    /** The channels on which deliveries can be settled. */
    Stream<ChannelState<M>> channels() {
        return subscriptions.stream().flatMap(each -> Stream.ofNullable(each.channel()));
    }

    boolean hasWork(long now) {
        return slots.free() > 0 && next(now) != null;
    }

    /** The delivery that a thread could begin on now. */
    private @Nullable InFlightDelivery<M> next(long now) {
        InFlightDelivery<M> ready = now >= gate.opensAt() ? firstReady(now) : null;
        return ready != null && (!joinsBatches(ready) || isBatchDue(ready, now)) ? ready : firstWithoutKey(now);
    }

    private @Nullable InFlightDelivery<M> firstReady(long now) {
        for (InFlightDelivery<M> delivery : waiting.ready) {
            if (mayBegin(delivery, now)) {
                return delivery;
            }
        }
        return null;
    }

    /** A channel's keys are found in queue order, by one thread at a time. */
    private @Nullable InFlightDelivery<M> firstWithoutKey(long now) {
        InFlightDelivery<M> best = null;
        for (int i = 0; policy.keyed() && i < subscriptions.size(); i++) {
            ChannelState<M> channel = subscriptions.get(i).channel();
            InFlightDelivery<M> first = channel == null || now < channel.keysAt ? null : channel.arriving.peek();
            if (first != null
                    && first.stage == Stage.ARRIVING
                    && mayBegin(first, now)
                    && (best == null || first.arrivedAt < best.arrivedAt)) {
                best = first;
            }
        }
        return best;
    }

    /** A drain does not try a postponed delivery again, since its outage may be the shutdown itself. */
    private boolean mayBegin(InFlightDelivery<M> delivery, long now) {
        return delivery.tag <= delivery.channel.runsUpTo
                && (delivery.postponements == 0 || delivery.channel.wish != Wish.DRAIN)
                && !delivery.lacksRoom
                && crashes.allows(delivery, now);
    }

    /** A suspect must not take others with it, and an open breaker tries one message at a time. */
    private boolean joinsBatches(InFlightDelivery<M> delivery) {
        return delivery.batchHandler != null && !delivery.caution.isSuspect() && gate.breaker.outage() == null;
    }

    /** Were a batch to start as soon as its first delivery had its key or its turn, that one would run alone. */
    private boolean isBatchDue(InFlightDelivery<M> first, long now) {
        return waiting.ready.size() >= batchSize()
                || first.half != null
                || first.channel.wish != Wish.CONSUME
                || (now >= batchDueAt(first)
                        && slots.tasks.stream().noneMatch(HandlerTask::findsKeys)
                        && waiting.unreported.isEmpty()
                        && firstWithoutKey(now) == null);
    }

    private int batchSize() {
        FlowPolicy.Batch batch = policy.flow().batch();
        return batch == null ? 1 : batch.size();
    }

    private long batchDueAt(InFlightDelivery<M> first) {
        return Times.after(first.arrivedAt, policy.flow().longestBatchWait());
    }

    /** Whether the delivery is likely to be finished soon, so that a drain has reason to wait for it. */
    boolean isWorthWaitingFor(InFlightDelivery<M> delivery, long now) {
        long soon = Times.after(now, SOON);
        boolean gateOpensSoon =
                gate.breaker.outage() == null && (gate.opensAt() <= soon || gate.opensAt() == Times.NEVER);
        InFlightDelivery<M> ahead = crashes.aheadOf(delivery);
        return switch (delivery.stage) {
            case ARRIVING, READY -> {
                InFlightDelivery<M> first =
                        delivery.stage == Stage.READY ? delivery : delivery.channel.arriving.element();
                yield gateOpensSoon && first.postponements == 0 && (ahead == null || isWorthWaitingFor(ahead, now));
            }
            case DELAYED -> delivery.wakeAt <= soon && delivery.postponements == 0;
            // Otherwise the delivery that has the turn answers for itself.
            case BEHIND_KEY -> waiting.holderOfKey(delivery).stage == Stage.GONE;
            default -> true;
        };
    }

    /** The earlier of {@code best} and the next time at which {@link #next} may give another answer. */
    long wakeAt(long best, long now) {
        long at = Times.earlier(Times.earlier(best, gate.opensAt(), now), crashes.quietAt, now);
        InFlightDelivery<M> first = policy.flow().batch() == null ? null : firstReady(now);
        return first == null ? at : Times.earlier(at, batchDueAt(first), now);
    }

    /** Takes the deliveries of the next task out of their lines. Null if there is none that has room. */
    @Nullable
    HandlerTask<M> take(Runnable interrupt, long now) {
        InFlightDelivery<M> first = slots.free() > 0 ? next(now) : null;
        while (first != null && !effects.makeRoom(first, true)) {
            first.lacksRoom = true;
            first = next(now);
        }
        if (first == null) {
            return null;
        }
        crashes.judge(first);
        boolean findsKeys = first.stage == Stage.ARRIVING;
        var task = new HandlerTask<>(findsKeys ? keysFrom(first, now) : takeBatch(first, now), findsKeys, interrupt);
        for (int i = 0; i < task.size(); i++) {
            InFlightDelivery<M> delivery = task.deliveries.get(i);
            delivery.channel.move(delivery, Stage.RUNNING);
            delivery.channel.progressAt = findsKeys ? delivery.channel.progressAt : now;
        }
        slots.tasks.add(task);
        if (!findsKeys) {
            gate.started(task, now);
        }
        return task;
    }

    /** They keep their places in their channel's line until their keys have been found. */
    private List<InFlightDelivery<M>> keysFrom(InFlightDelivery<M> first, long now) {
        List<InFlightDelivery<M>> taken = new ArrayList<>();
        for (InFlightDelivery<M> each : first.channel.arriving) {
            boolean joins = taken.size() < MOST_KEYS && !first.caution.isSuspect() && !each.caution.isSuspect();
            if (each != first && !(joins && mayBegin(each, now) && effects.makeRoom(each, false))) {
                break;
            }
            taken.add(each);
        }
        return taken;
    }

    @SuppressWarnings("ReferenceEquality") // the handler and the half are tokens
    private List<InFlightDelivery<M>> takeBatch(InFlightDelivery<M> first, long now) {
        waiting.ready.remove(first);
        if (!joinsBatches(first)) {
            return List.of(first);
        }
        List<InFlightDelivery<M>> batch = new ArrayList<>(List.of(first));
        waiting.ready.removeIf(other -> batch.size() < batchSize()
                && other.batchHandler == first.batchHandler
                && other.half == first.half
                && joinsBatches(other)
                && mayBegin(other, now)
                && effects.makeRoom(other, false)
                && batch.add(other));
        batch.sort(Comparator.<InFlightDelivery<M>>comparingInt(each -> each.channel.partition)
                .thenComparingLong(each -> each.tag));
        return batch;
    }
}
