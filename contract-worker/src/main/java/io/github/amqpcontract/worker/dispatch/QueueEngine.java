package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Phase;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Wish;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.PublishResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker decides about one queue of the contract, with a channel for each partition. Each public method that
 * takes the time is an event: it changes the state, and then {@link #advance advances}, asking its {@link EngineEffects} for
 * whatever has become possible. The caller gives it one event at a time.
 *
 * <p>A delivery's way runs forward: it arrives, waits for its turn, is handled, is decided on, and is settled. When its
 * channel ends it is forgotten, because the broker has it again.
 *
 * @param <M> the message, which the engine does not look into
 */
public final class QueueEngine<M> {
    private static final Object WHOLE_STREAM = "the whole stream";

    private final ConsumePolicy policy;
    private final EngineEffects<M> effects;
    private final DoubleSupplier chance;
    private final List<QueueSubscription<M>> subscriptions = new ArrayList<>();
    private final WaitingDeliveries<M> waiting = new WaitingDeliveries<>();
    private final HandlerSlots<M> slots;
    private final StartGate gate;
    private final CrashWatch<M> crashes;
    private final TaskPlanner<M> planner;
    private final DeliverySettler<M> settler;

    private Wish wish = Wish.PAUSE;
    private long timerSetFor = Times.NEVER;

    /** When the next resting partition comes back even though the handlers are busy. */
    private long nextRecall;

    /** {@code chance} gives numbers from 0 up to 1. */
    public QueueEngine(ConsumePolicy policy, EngineEffects<M> effects, DoubleSupplier chance) {
        this.policy = policy;
        this.effects = effects;
        this.chance = chance;
        int partitions = policy.consumed().size();
        int concurrency = Math.min(policy.concurrency(), policy.prefetch() * partitions);
        this.slots = new HandlerSlots<>(concurrency, policy.maxAbandoned());
        this.gate = new StartGate(policy.flow());
        this.crashes = new CrashWatch<>(policy, effects, slots, chance);
        this.planner = new TaskPlanner<>(policy, effects, subscriptions, waiting, slots, gate, crashes);
        this.settler = new DeliverySettler<>(policy, effects, waiting, slots, crashes, gate.breaker, chance);
        for (int partition = 0; partition < partitions; partition++) {
            subscriptions.add(new QueueSubscription<>(policy, planner, settler, partition));
        }
    }

    // What the worker's owner wants.

    /** Starts, pauses or resumes. */
    public void consume(boolean wanted, long now) {
        wish = wish.compareTo(Wish.DRAIN) >= 0 ? wish : wanted ? Wish.CONSUME : Wish.PAUSE;
        advance(now);
    }

    /** Stops for good. It finishes what can be finished soon, and hands back the rest. */
    public void drain(long now) {
        wish = wish == Wish.CUT_OFF ? wish : Wish.DRAIN;
        advance(now);
    }

    /** The drain's time is up. Handlers are interrupted, and what they hold goes back. */
    public void cutOff(long now) {
        wish = Wish.CUT_OFF;
        for (HandlerTask<M> task : List.copyOf(slots.tasks)) {
            takeBack(task);
            putBack(task, 0);
        }
        advance(now);
    }

    /** After {@link #cutOff}: waits for the broker no longer. */
    public void closeNow(long now) {
        cutOff(now);
        subscriptions.forEach(QueueSubscription::close);
        advance(now);
    }

    // What the broker says.

    public void connectionOpened(long now) {
        subscriptions.forEach(QueueSubscription::tryAgainNow);
        advance(now);
    }

    /** {@code consumers} is how many the queue has, or -1 if it did not answer in time. */
    public void channelOpened(ChannelEffects which, int consumers, long now) {
        onChannel(which, now, subscription -> subscription.opened(consumers, now));
    }

    public void subscribed(ChannelEffects which, long now) {
        onChannel(which, now, subscription -> subscription.subscribed(now));
    }

    public void cancelled(ChannelEffects which, long now) {
        onChannel(which, now, QueueSubscription::cancelled);
    }

    public void counted(ChannelEffects which, long ready, long now) {
        onChannel(which, now, subscription -> subscription.counted(ready, now));
    }

    /** {@code brokerMayLag} is how long the broker may take to notice, if it was the connection that failed. */
    public void channelClosed(ChannelEffects which, String why, Duration brokerMayLag, long now) {
        QueueSubscription<M> subscription = ownerOf(which);
        if (subscription != null) {
            subscription.closed(why, brokerMayLag, now, chance.getAsDouble());
            effects.conditionChanged();
            advance(now);
        }
    }

    /** A channel's deliveries must all be given, in the order of their tags, because one ack can cover many. */
    public void delivered(ChannelEffects which, InFlightDelivery<M> delivery, long now) {
        QueueSubscription<M> subscription = ownerOf(which);
        if (subscription == null || !subscription.accept(delivery, now)) {
            effects.forget(delivery, false);
            return;
        }
        crashes.arrived(delivery);
        admitArrivals(delivery.channel, now);
        advance(now);
    }

    /** {@code notes} has the tallies by {@link EngineEffects#identify identity}, and is null if no notes can be kept. */
    public void notesRead(@Nullable Map<String, CrashTally> notes, long now) {
        crashes.notesRead(notes, now);
        planner.channels().forEach(channel -> admitArrivals(channel, now));
        advance(now);
    }

    public void published(InFlightDelivery<M> delivery, PublishResult result, String detail, long now) {
        if (delivery.stage != Stage.GONE) {
            settler.afterPublish(delivery, result, detail, now);
            advance(now);
        }
    }

    /** Nothing more is about to be settled, so an ack may be the last for a while. */
    public void caughtUp(long now) {
        for (QueueSubscription<M> subscription : subscriptions) {
            ChannelState<M> channel = subscription.channel();
            if (channel != null && channel.hasAcksToSend() && !channel.acks.expectsMore(channel.held.size(), now)) {
                channel.sendAcks();
            }
        }
    }

    // What the handlers' threads say.

    /** The next task, if one can begin. {@code interrupt} stops it, and is never called once its end has been reported. */
    public @Nullable HandlerTask<M> take(Runnable interrupt, long now) {
        HandlerTask<M> task = planner.take(interrupt, now);
        try {
            advance(now);
        } catch (RuntimeException | Error cutShort) {
            if (task != null) {
                end(task, null); // The thread never gets the task, and recover() follows.
            }
            throw cutShort;
        }
        return task;
    }

    /**
     * Ends a search for keys.
     *
     * @param keys those of the task's first deliveries, with null for one that keeps no order
     * @param shortage why there are no more, if there are too few. No later key is looked for until the next has been found
     */
    public void keysFound(HandlerTask<M> task, List<@Nullable Object> keys, String shortage, long now) {
        ChannelState<M> channel = task.deliveries.get(0).channel;
        if (end(task, null) && task.deliveries.get(0).stage != Stage.GONE) {
            for (Object key : keys) {
                InFlightDelivery<M> delivery = channel.arriving.remove();
                delivery.key = key;
                delivery.postponements = 0;
                delivery.heldUpBy = null;
                admit(delivery, now);
            }
            putBack(task, keys.size());
            if (keys.size() < task.size()) {
                InFlightDelivery<M> delivery = channel.arriving.element();
                delivery.heldUpBy = "cannot be read: " + shortage;
                channel.keysAt =
                        Times.after(now, Backoff.DEFAULT.after(++delivery.postponements, chance.getAsDouble()));
            }
        }
        advance(now);
    }

    /** The handler is about to run. Only a rate limit or a breaker needs this. */
    public void handlerBegins(HandlerTask<M> task, long now) {
        gate.handlerBegins(task, now);
        advance(now);
    }

    /** The handler is about to run. If it takes longer than this, it is interrupted and its attempt has that outcome. */
    public void limitHandler(HandlerTask<M> task, Duration timeout, AttemptOutcome timedOut, long now) {
        task.deadline = Times.after(now, timeout);
        task.timedOut = timedOut;
        wakeBy(task.deadline);
    }

    /** Gives an outcome for each of the task's deliveries. */
    public void handlerFinished(HandlerTask<M> task, List<AttemptOutcome> outcomes, long now) {
        if (end(task, outcomes)) {
            settler.afterAttempt(task, outcomes, now);
        }
        advance(now);
    }

    /** The task gave no outcome: it had been taken back, its channel had died, or an Error has struck its thread. */
    public void taskSkipped(HandlerTask<M> task, long now) {
        if (end(task, null)) {
            putBack(task, 0);
        }
        advance(now);
    }

    public void offsetSaved(InFlightDelivery<M> delivery, long now) {
        if (delivery.stage != Stage.GONE) {
            settler.settle(delivery, Decision.Action.ACK, now);
            advance(now);
        }
    }

    /** The listeners have been told of a settlement. */
    public void reported(InFlightDelivery<M> delivery, long now) {
        if (waiting.unreported.remove(delivery)) {
            waiting.releaseKey(delivery);
            advance(now);
        }
    }

    // Time, room and errors.

    public void timerFired(long now) {
        timerSetFor = Times.NEVER;
        for (HandlerTask<M> task : List.copyOf(slots.tasks)) {
            if (now < task.deadline) {
                wakeBy(task.deadline);
            } else {
                takeBack(task);
                effects.timedOut(task.deliveries.get(0), task.timedOut);
                settler.afterAttempt(task, Collections.nCopies(task.size(), task.timedOut), now);
            }
        }
        advance(now);
    }

    /** A delivery for which {@link EngineEffects#makeRoom} had no room may have it now. */
    public void roomMade(long now) {
        planner.channels().forEach(channel -> channel.held.forEach(each -> each.lacksRoom = false));
        advance(now);
    }

    /**
     * An event was cut short by an Error, so some of its effects may never happen. Giving up the channels makes that
     * harmless: nothing more is acked on them, and the broker delivers the rest again.
     */
    public void recover(String why, long now) {
        subscriptions.forEach(each -> each.giveUp(why, now, chance.getAsDouble()));
        waiting.keepOnlyKeysOf(slots.running());
        crashes.reset();
        effects.conditionChanged();
        timerFired(now);
    }

    // Questions.

    /** Whether {@link #take} has a task to give, if there is room for it. */
    public boolean hasWork(long now) {
        return planner.hasWork(now);
    }

    public int freeSlots() {
        return slots.free();
    }

    /** Whether it has no call to the broker under way. */
    public boolean isSteady() {
        return subscriptions.stream().noneMatch(QueueSubscription::awaitsAnswer);
    }

    /** Whether it has stopped consuming, and has neither a channel nor a running handler. */
    public boolean isStopped() {
        return wish != Wish.CONSUME
                && slots.tasks.isEmpty()
                && subscriptions.stream().allMatch(each -> each.phase() == Phase.IDLE);
    }

    public EngineSnapshot<M> snapshot(long now) {
        var each = subscriptions.stream()
                .map(partition -> partition.snapshot(wish))
                .toList();
        var running = slots.tasks.stream().map(task -> task.message(0)).toList();
        long nextStart = hasWork(now) ? now : planner.wakeAt(Times.NEVER, now);
        String outage = gate.breaker.outage();
        return new EngineSnapshot<>(
                policy, now, each, running, slots.free(), slots.abandoned, outage, gate.opensAt(), nextStart);
    }

    // The state machine's own steps.

    private void advance(long now) {
        while (waiting.nextWake() <= now) {
            settler.wake(waiting.wake(), !slots.tasks.isEmpty() || hasWork(now), now);
        }
        QueueSubscription<M> rested = null;
        for (int i = 0; i < subscriptions.size(); i++) {
            QueueSubscription<M> each = subscriptions.get(i);
            each.step(wish, now);
            if (each.phase() == Phase.RESTING && (rested == null || each.restingSince < rested.restingSince)) {
                rested = each;
            }
        }
        if (rested != null && now >= gate.opensAt() && (now >= nextRecall || lacksWork(now))) {
            nextRecall = Times.after(now, policy.flow().longestHold());
            rested.recall(now);
        }
        wakeBy(nextWake(now));
    }

    /** Resting partitions come back one at a time, so that they take no more than the handlers can start. */
    private boolean lacksWork(long now) {
        return slots.free() > 0 && !hasWork(now) && subscriptions.stream().noneMatch(each -> each.isSubscribing(now));
    }

    /** The one place that works out when time alone can next change anything. Handlers' deadlines set the timer themselves. */
    private long nextWake(long now) {
        long at = waiting.nextWake();
        for (int i = 0; i < subscriptions.size(); i++) {
            QueueSubscription<M> each = subscriptions.get(i);
            at = each.phase() == Phase.RESTING ? Times.earlier(at, nextRecall, now) : each.wakeAt(at, now);
        }
        return planner.wakeAt(at, now);
    }

    private void wakeBy(long at) {
        if (at < timerSetFor) {
            timerSetFor = at;
            effects.setTimer(at);
        }
    }

    /** Where no keys have to be found, deliveries go on in their order as soon as the crash notes allow. */
    private void admitArrivals(ChannelState<M> channel, long now) {
        while (!policy.keyed()
                && !channel.arriving.isEmpty()
                && channel.arriving.element().caution != Caution.UNKNOWN) {
            InFlightDelivery<M> delivery = channel.arriving.remove();
            delivery.key = policy.isStream() ? WHOLE_STREAM : null;
            if (settler.shouldRenewOnArrival(delivery)) {
                settler.carryOut(delivery, Decision.RENEW, now);
            } else {
                admit(delivery, now);
            }
        }
    }

    /** A retry that was handed back still waits out its delay. */
    private void admit(InFlightDelivery<M> delivery, long now) {
        waiting.add(delivery);
        if (delivery.wakeAt > now && delivery.stage == Stage.READY) {
            waiting.remove(delivery);
            waiting.delay(delivery, Stage.DELAYED, delivery.wakeAt);
        }
    }

    /** Gives whether the task's result counts. It does not if the task was taken back, or has ended before. */
    @CanIgnoreReturnValue
    private boolean end(HandlerTask<M> task, @Nullable List<AttemptOutcome> outcomes) {
        if (!slots.tasks.remove(task)) {
            slots.abandoned -= task.abandoned ? 1 : 0;
            effects.conditionChanged();
            return false;
        }
        gate.taskEnded(task);
        for (int i = 0; i < task.size(); i++) {
            InFlightDelivery<M> delivery = task.deliveries.get(i);
            if (delivery.stage == Stage.GONE) {
                // Its channel has ended, and it kept its key's turn and its room only while the handler ran.
                waiting.releaseKey(delivery);
                effects.unload(delivery);
            }
        }
        crashes.ended(task, outcomes);
        return true;
    }

    private void takeBack(HandlerTask<M> task) {
        task.abandoned = true;
        slots.abandoned++;
        task.interrupt.run();
        end(task, null);
        effects.conditionChanged();
    }

    /** The task's deliveries from this index on wait again as they did before it. */
    private void putBack(HandlerTask<M> task, int from) {
        for (InFlightDelivery<M> delivery : task.deliveries.subList(from, task.size())) {
            if (delivery.stage == Stage.RUNNING && task.findsKeys()) {
                delivery.channel.move(delivery, Stage.ARRIVING);
            } else if (delivery.stage == Stage.RUNNING) {
                waiting.makeReady(delivery, true);
            }
        }
    }

    private @Nullable QueueSubscription<M> ownerOf(ChannelEffects which) {
        for (int i = 0; i < subscriptions.size(); i++) {
            if (subscriptions.get(i).owns(which)) {
                return subscriptions.get(i);
            }
        }
        return null;
    }

    /** An answer to a channel that is already closing changes nothing. */
    private void onChannel(ChannelEffects which, long now, Consumer<QueueSubscription<M>> change) {
        QueueSubscription<M> subscription = ownerOf(which);
        if (subscription != null && subscription.channel() != null) {
            change.accept(subscription);
            effects.conditionChanged();
            advance(now);
        }
    }
}
