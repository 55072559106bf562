package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.settle.PublishResult;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker decides about one queue. Each public method that takes the time is an event: it changes the state,
 * and then {@link #advance advances}, asking its {@link EngineEffects} for whatever has become possible. The caller gives
 * it one event at a time.
 *
 * <p>A delivery's way runs forward: it arrives, waits for its turn, is handled, is decided on, and is settled. When its
 * channel ends it is forgotten, because the broker has it again.
 *
 * @param <M> the message, which the engine does not look into
 */
public final class QueueEngine<M> {
    private static final Object WHOLE_STREAM = "the whole stream";
    private static final Duration BETWEEN_RETURNED = Duration.ofMillis(500);
    private static final Duration LAST_CHANCE = Duration.ofSeconds(1);

    private final ConsumePolicy policy;
    private final EngineEffects<M> effects;
    private final DoubleSupplier chance;
    private final EngineTimer timer;
    private final WorkingMemory memory;
    private final HandlerSlots<M> slots;
    private final SubscriptionControl<M> subscription;
    private final DeliverySettler<M> settler;
    private final StartGate gate;
    private final SavedProgress<M> progress;
    private final TaskPlanner<M> planner;
    private final StallWatch<M> stall;
    private long cutOffAt = Long.MAX_VALUE;

    /** {@code chance} gives numbers from 0 up to 1. */
    public QueueEngine(ConsumePolicy policy, EngineEffects<M> effects, DoubleSupplier chance) {
        this(policy, effects, chance, new StartGate(policy, false));
    }

    /** With a gate that other engines may share. */
    public QueueEngine(ConsumePolicy policy, EngineEffects<M> effects, DoubleSupplier chance, StartGate gate) {
        this.gate = gate;
        this.progress = new SavedProgress<>(effects);
        this.policy = policy;
        this.effects = effects;
        this.chance = chance;
        this.timer = new EngineTimer(effects);
        this.memory = new WorkingMemory(effects);
        this.slots = new HandlerSlots<>(policy, timer);
        this.subscription = new SubscriptionControl<>(policy, effects, timer, gate, this::forgetDeliveries);
        this.settler = new DeliverySettler<>(policy, effects, memory, chance);
        this.planner = new TaskPlanner<>(policy, timer, gate, subscription, settler, memory);
        this.stall = new StallWatch<>(policy, effects, timer, slots, memory, gate);
    }

    // What the worker's owner wants.

    /** Starts, pauses, resumes or begins to drain. */
    public void consume(boolean wanted, long now) {
        subscription.want(wanted);
        advance(now);
    }

    /** The drain's time is up. Handlers are interrupted, and what they hold goes back: as a copy, if it nears the limit. */
    public void cutOff(long now) {
        ChannelState<M> channel = subscription.channel();
        if (channel != null && channel.window.isNarrow()) {
            // Unless its one message is finished, all that near the limit have to go back with it.
            subscription.want(false);
            cutOffAt = Math.min(cutOffAt, EngineTimer.after(now, LAST_CHANCE));
            timer.fireBy(cutOffAt);
        } else {
            cutOffNow(now);
        }
        advance(now);
    }

    private void cutOffNow(long now) {
        cutOffAt = Long.MAX_VALUE;
        subscription.cutOff();
        ChannelState<M> channel = subscription.channel();
        List.copyOf(slots.tasks()).forEach(task -> takeBack(task, now));
        if (channel != null) {
            channel.delayed.clear();
            for (InFlightDelivery<M> delivery : List.copyOf(channel.held)) {
                if (delivery.stage != Stage.SETTLING && settler.needsRenewal(delivery)) {
                    settler.renew(channel, delivery, now);
                } else if (delivery.stage != Stage.SETTLING) {
                    settler.unload(delivery); // A renewal may be waiting for its memory.
                }
            }
        }
    }

    /** After {@link #cutOff}: waits for the broker no longer. */
    public void closeNow(long now) {
        cutOffNow(now);
        ChannelState<M> channel = subscription.channel();
        if (channel != null) {
            subscription.close(channel);
        }
        advance(now);
    }

    // What the broker says.

    public void connectionOpened(long now) {
        subscription.tryAgainNow();
        advance(now);
    }

    /** The counts are those of the queue, if the policy {@link ConsumePolicy#needsCounts() needs them}. */
    public void channelOpened(ChannelEffects which, long ready, int consumers, long now) {
        onChannel(which, now, channel -> {
            // A handler from an earlier channel keeps its key's turn until it ends.
            for (HandlerTask<M> task : slots.tasks()) {
                for (InFlightDelivery<M> delivery : task.deliveries) {
                    if (delivery.key != null) {
                        channel.waiting.holdKey(delivery.key);
                    }
                }
            }
            channel.holdsEarlierKeys = true;
            subscription.opened(channel, ready, consumers, now);
        });
    }

    public void subscribed(ChannelEffects which, long now) {
        onChannel(which, now, channel -> subscription.subscribed(channel, now));
    }

    public void cancelled(ChannelEffects which, long now) {
        onChannel(which, now, subscription::cancelled);
    }

    public void counted(ChannelEffects which, int consumers, long now) {
        onChannel(which, now, channel -> subscription.counted(channel, consumers, now));
    }

    /** {@code brokerMayLag} is how long the broker may take to notice, if it was the connection that failed. */
    public void channelClosed(ChannelEffects which, String why, Duration brokerMayLag, long now) {
        subscription.closed(which, why, brokerMayLag, now, chance.getAsDouble());
        advance(now);
    }

    /** A channel's deliveries must all be given, in the order of their tags, because one ack can cover many. */
    public void delivered(ChannelEffects which, InFlightDelivery<M> delivery, long now) {
        ChannelState<M> channel = subscription.channel(which);
        if (channel == null) {
            effects.forget(delivery, false);
            return;
        }
        channel.add(delivery, now);
        progress.restore(delivery);
        if (policy.isStream()) {
            delivery.key = WHOLE_STREAM;
            delivery.suspect = false;
            channel.waiting.add(delivery);
        } else if (policy.keyed()) {
            delivery.suspect = false;
            admitInOrder(channel, delivery, now);
        } else if (settler.needsRenewal(delivery)) {
            admitNearLimit(channel, delivery, now);
        } else {
            if (delivery.suspect) {
                settler.awaitQuiet(channel, now);
            }
            channel.waiting.add(delivery);
        }
        advance(now);
    }

    private void admitInOrder(ChannelState<M> channel, InFlightDelivery<M> delivery, long now) {
        if (delivery.returns > 0 && channel.sortsReturned) {
            channel.returned.add(delivery);
            channel.returnedAllBy = EngineTimer.after(now, BETWEEN_RETURNED);
        } else {
            channel.returned.passOn(channel.waiting);
            channel.waiting.addWithoutKey(delivery);
        }
        if (policy.limit().isNear(delivery.returns)) {
            effects.nearsLimit(delivery);
        }
    }

    /**
     * Either it or a neighbour may be killing workers, and each crash counts against all that the worker holds. So one
     * stays, to run alone and to reach the limit if it is to blame. The others are renewed first, and have their turn later.
     * It is the one with the highest count, or two that kill could renew each other for ever.
     */
    private void admitNearLimit(ChannelState<M> channel, InFlightDelivery<M> delivery, long now) {
        delivery.suspect = true;
        settler.awaitQuiet(channel, now);
        if (subscription.isCutOff() || !channel.waiting.outranksSuspects(delivery)) {
            settler.renew(channel, delivery, now);
            return;
        }
        InFlightDelivery<M> displaced = channel.waiting.removeNextSuspect(settler::needsRenewal);
        channel.waiting.addAgain(delivery, true);
        if (displaced != null) {
            settler.renew(channel, displaced, now);
        }
    }

    public void published(InFlightDelivery<M> delivery, PublishResult result, String detail, long now) {
        ChannelState<M> channel = holder(delivery);
        if (channel != null) {
            settler.afterPublish(channel, delivery, result, detail, now);
            advance(now);
        }
    }

    // What the threads say.

    /**
     * A thread asks for work. If it gets none it has to leave.
     *
     * @param first whether it has just been started
     * @param interrupt interrupts it; this is never called once the task's end has been reported
     */
    public @Nullable HandlerTask<M> threadReady(boolean first, Runnable interrupt, long now) {
        if (first) {
            boolean wasRefused = slots.refusal() != null;
            slots.threadStarted();
            if (wasRefused) {
                effects.conditionChanged();
            }
        }
        ChannelState<M> channel = subscription.channel();
        InFlightDelivery<M> next = channel == null || !slots.hasFreeSlot() ? null : planner.next(channel, now);
        if (channel == null || next == null || !memory.reserve(next)) {
            threadLeft(now);
            return null;
        }
        HandlerTask<M> task = planner.take(channel, next, interrupt, now);
        slots.tasks().add(task);
        moveAll(channel, task, Stage.RUNNING);
        try {
            advance(now);
        } catch (RuntimeException | Error cutShort) {
            // The thread never gets the task.
            slots.ended(task);
            moveAll(channel, task, Stage.WAITING);
            gate.release(task, timer, now);
            throw cutShort;
        }
        return task;
    }

    /** A thread takes no more work. */
    public void threadLeft(long now) {
        slots.threadLeft();
        ChannelState<M> channel = subscription.channel();
        if (channel != null && planner.next(channel, now) == null) {
            sendAcksUnlessMoreAreComing(channel, now);
        }
        advance(now);
    }

    public void threadRefused(String why, long now) {
        slots.threadRefused(why, now);
        effects.conditionChanged();
        advance(now);
    }

    /** The thread then asks for work again, or leaves. Null is for a delivery that keeps no order. */
    public void keyFound(HandlerTask<M> task, @Nullable Object key, long now) {
        ChannelState<M> channel = end(task, now);
        if (channel != null) {
            InFlightDelivery<M> delivery = task.deliveries.get(0);
            delivery.key = key;
            delivery.postponements = 0;
            settler.endOutage(channel, delivery);
            settler.unload(delivery);
            channel.moveTo(delivery, Stage.WAITING);
            channel.waiting.keyFound();
        }
        advanceChannel(now);
    }

    /** The worker was short of something. No later key is looked for until this one has been found. */
    public void keyNotFound(HandlerTask<M> task, String why, long now) {
        ChannelState<M> channel = end(task, now);
        if (channel != null) {
            InFlightDelivery<M> delivery = task.deliveries.get(0);
            Duration delay = Backoff.DEFAULT.after(++delivery.postponements, chance.getAsDouble());
            channel.awaitsKey = delivery;
            settler.holdThroughOutage(channel, delivery, why);
            settler.delay(channel, delivery, Stage.WAITING, delay, now);
        }
        advanceChannel(now);
    }

    /** The handler is about to run. Only a gate that {@link StartGate#watchesHandlers() watches handlers} needs this. */
    public void handlerBegins(HandlerTask<M> task, long now) {
        gate.handlerBegins(task, timer, now);
        advance(now);
    }

    /** The handler is about to run. If it takes longer than this, it is interrupted and its attempt has that outcome. */
    public void limitHandler(HandlerTask<M> task, Duration timeout, AttemptOutcome timedOut, long now) {
        task.deadline = EngineTimer.after(now, timeout);
        task.timedOut = timedOut;
        timer.fireBy(task.deadline);
    }

    /** The thread then asks for work again or leaves, unless the task {@link HandlerTask#isAbandoned() was abandoned}. */
    public void handlerFinished(HandlerTask<M> task, AttemptOutcome outcome, long now) {
        handlerFinished(task, List.of(outcome), now);
    }

    /** The same, with an outcome for each of the task's deliveries. */
    public void handlerFinished(HandlerTask<M> task, List<AttemptOutcome> outcomes, long now) {
        if (!task.abandoned && gate.watchesHandlers()) {
            gate.attemptEnded(task, failureOfAll(outcomes), now);
        }
        ChannelState<M> channel = end(task, now);
        if (channel != null) {
            settler.afterAttempt(channel, task.deliveries, outcomes, now);
        }
        if (task.abandoned) {
            advance(now);
        } else {
            advanceChannel(now);
        }
    }

    /** An Error has struck the task's thread outside users' code, and the thread has left. It follows {@link #recover}. */
    public void taskLost(HandlerTask<M> task, long now) {
        if (slots.tasks().contains(task)) {
            end(task, now);
            threadLeft(now);
        }
    }

    public void offsetSaved(InFlightDelivery<M> delivery, long now) {
        ChannelState<M> channel = holder(delivery);
        if (channel != null) {
            settler.settle(channel, delivery, Decision.Action.ACK, now);
            advance(now);
        }
    }

    /** The listeners have been told of a settlement. */
    public void reported(InFlightDelivery<M> delivery, long now) {
        ChannelState<M> channel = subscription.channel();
        if (channel != null && delivery.channel == channel && delivery.awaitsReport) {
            delivery.awaitsReport = false;
            channel.waiting.releaseKey(Objects.requireNonNull(delivery.key));
            advance(now);
        }
    }

    /** The answers to publishes have all been passed on for now, so an ack may be the last for a while. */
    public void caughtUp(long now) {
        ChannelState<M> channel = subscription.channel();
        if (channel != null) {
            sendAcksUnlessMoreAreComing(channel, now);
        }
    }

    // Time, memory and errors.

    public void timerFired(long now) {
        timer.fired();
        if (timer.hasReached(cutOffAt, now)) {
            cutOffNow(now);
        }
        for (HandlerTask<M> task : List.copyOf(slots.tasks())) {
            if (timer.hasReached(task.deadline, now)) {
                gate.attemptEnded(task, task.timedOut.failure(), now);
                ChannelState<M> channel = takeBack(task, now);
                if (channel != null) {
                    effects.timedOut(task.deliveries.get(0), task.timedOut);
                    settler.afterAttempt(
                            channel, task.deliveries, Collections.nCopies(task.size(), task.timedOut), now);
                }
            }
        }
        advance(now);
    }

    public void memoryReserved(long bytes, long now) {
        memory.reserved(bytes);
        advance(now);
    }

    /**
     * An event was cut short by an Error, so some of its effects may never happen. Giving up the channel makes that
     * harmless: nothing more is acked on it, and the broker delivers the rest again.
     */
    public void recover(String why, long now) {
        slots.recount();
        subscription.giveUp(why, now, chance.getAsDouble());
        timerFired(now);
    }

    // Questions.

    /** Whether it has no call to the broker under way. */
    public boolean isSteady() {
        return !subscription.awaitsAnswer();
    }

    /** Whether it has stopped consuming, and has neither a channel nor a running handler. */
    public boolean isStopped() {
        return subscription.isStopped() && slots.tasks().isEmpty();
    }

    /** The handlers that were interrupted and are still running. */
    public int abandonedHandlers() {
        return slots.abandoned();
    }

    /** Null while all is well. */
    public @Nullable QueueCondition condition() {
        String outage = subscription.outage();
        return outage != null
                ? new QueueCondition(QueueCondition.Kind.NOT_CONSUMING, outage)
                : stall.condition(subscription.channel());
    }

    // The state machine's own steps.

    private void advance(long now) {
        advanceChannel(now);
        ChannelState<M> channel = subscription.channel();
        InFlightDelivery<M> next = planner.next(channel, now);
        if (next != null && !memory.holdsUp(next) && slots.mayStartThread(now)) {
            slots.threadStarting();
            effects.startThread();
        }
        if (next == null || !slots.isStarting()) {
            memory.releaseSpare();
        }
        planner.afterLooking(channel, slots.hasFreeSlot() && (next == null || !memory.holdsUp(next)), now);
        stall.look(channel, planner.waitsOnPurpose(), subscription.isResting(), now);
    }

    /** All but starting a thread, which is enough when the event's own thread is about to ask for work. */
    private void advanceChannel(long now) {
        ChannelState<M> channel = subscription.channel();
        if (channel != null) {
            while (!channel.delayed.isEmpty() && timer.hasReached(channel.delayed.element().wakeAt, now)) {
                wake(channel, channel.delayed.remove());
            }
            while (!channel.toPublish.isEmpty() && memory.reserve(channel.toPublish.element())) {
                effects.publish(channel.toPublish.remove());
            }
        }
        subscription.step(now);
        channel = subscription.channel();
        if (channel != null && !channel.returned.isEmpty() && haveAllReturned(channel, now)) {
            channel.returned.passOn(channel.waiting);
        }
        if (channel != null
                && channel.hasAcksToSend()
                && (channel.waiting.hasSuspect() || timer.hasReached(channel.acks.dueAt(), now))) {
            channel.sendAcks();
        }
    }

    private boolean haveAllReturned(ChannelState<M> channel, long now) {
        return !channel.awaitsAnswer && (channel.window.isFull() || timer.hasReached(channel.returnedAllBy, now));
    }

    private void wake(ChannelState<M> channel, InFlightDelivery<M> delivery) {
        if (delivery.stage == Stage.SETTLING) {
            settler.publishWhenThereIsMemory(channel, delivery);
        } else if (channel.awaitsKey == delivery) {
            channel.awaitsKey = null;
            channel.waiting.findKeyAgain();
        } else {
            // While the breaker lets few through, they take turns, so that no one message uses up its attempts.
            channel.waiting.addAgain(delivery, gate.outage() == null);
        }
    }

    private static <M> void moveAll(ChannelState<M> channel, HandlerTask<M> task, Stage stage) {
        for (int i = 0; i < task.size(); i++) {
            channel.moveTo(task.deliveries.get(i), stage);
        }
    }

    /** Null if any of them succeeded. A message that was invalid says nothing about the handler. */
    private static AttemptOutcome.@Nullable Failure failureOfAll(List<AttemptOutcome> outcomes) {
        AttemptOutcome.Failure telling = null;
        for (AttemptOutcome outcome : outcomes) {
            AttemptOutcome.Failure failure = outcome.failure();
            if (failure == null) {
                return null;
            }
            telling = telling == null || telling.kind() == FailureKind.INVALID ? failure : telling;
        }
        return telling;
    }

    private void sendAcksUnlessMoreAreComing(ChannelState<M> channel, long now) {
        if (channel.hasAcksToSend() && !channel.acks.expectsMore(channel.held.size(), now)) {
            channel.sendAcks();
        }
    }

    /** Gives the delivery's channel, unless the delivery is no longer the task's to finish. */
    @CanIgnoreReturnValue
    private @Nullable ChannelState<M> end(HandlerTask<M> task, long now) {
        slots.ended(task);
        gate.release(task, timer, now);
        if (task.abandoned) {
            effects.conditionChanged();
            return null;
        }
        return detach(task);
    }

    @CanIgnoreReturnValue
    private @Nullable ChannelState<M> takeBack(HandlerTask<M> task, long now) {
        slots.abandon(task);
        gate.release(task, timer, now);
        ChannelState<M> channel = detach(task);
        effects.conditionChanged();
        return channel;
    }

    private @Nullable ChannelState<M> detach(HandlerTask<M> task) {
        InFlightDelivery<M> first = task.deliveries.get(0);
        ChannelState<M> channel = subscription.channel();
        if (channel != null && holder(first) == channel) {
            channel.waiting.attemptEnded(first);
            return channel;
        }
        // They are back in their queue, and copies would double them.
        for (InFlightDelivery<M> delivery : task.deliveries) {
            memory.release(delivery);
            if (channel != null && channel.holdsEarlierKeys && delivery.key != null) {
                channel.waiting.releaseKey(delivery.key);
            }
        }
        return null;
    }

    private @Nullable ChannelState<M> holder(InFlightDelivery<M> delivery) {
        return delivery.stage != Stage.GONE && delivery.channel == subscription.channel() ? delivery.channel : null;
    }

    private void onChannel(ChannelEffects which, long now, Consumer<ChannelState<M>> change) {
        ChannelState<M> channel = subscription.channel(which);
        if (channel != null) {
            change.accept(channel);
            advance(now);
        }
    }

    /** After an Error it is called again, and goes on where it stopped. */
    private void forgetDeliveries(ChannelState<M> channel) {
        if (subscription.isResting()) {
            progress.save(channel.held);
        }
        for (InFlightDelivery<M> delivery : channel.held) {
            if (delivery.stage == Stage.GONE) {
                continue;
            }
            // A running handler still uses its memory.
            if (delivery.stage != Stage.RUNNING || !slots.isWorkingOn(delivery)) {
                memory.release(delivery);
            }
            delivery.stage = Stage.GONE;
            effects.forget(delivery, true);
        }
        effects.conditionChanged();
    }
}
