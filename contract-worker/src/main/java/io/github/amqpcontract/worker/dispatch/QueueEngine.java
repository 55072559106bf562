package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Phase;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Wish;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.CrashPolicy;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.PublishResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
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
    private final List<SavedProgress<M>> progress = new ArrayList<>();
    private final WaitingDeliveries<M> waiting = new WaitingDeliveries<>();
    private final HandlerSlots<M> slots;
    private final StartGate gate;
    private final CrashWatch<M> crashes;
    private final TaskPlanner<M> planner;
    private final StallWatch<M> stalls;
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
        this.slots = new HandlerSlots<>(
                Math.min(policy.concurrency(), policy.prefetch() * partitions), policy.maxAbandoned());
        this.gate = new StartGate(policy.flow());
        this.crashes = new CrashWatch<>(
                new CrashPolicy(
                        policy.limit(), QueueTypes.isQuorum(policy.settle().queue())),
                effects,
                chance);
        this.planner = new TaskPlanner<>(policy, effects, subscriptions, waiting, gate, crashes, () -> wish);
        this.stalls = new StallWatch<>(policy, subscriptions, slots, gate, planner);
        this.settler = new DeliverySettler<>(policy, effects, waiting, crashes, stalls, gate.breaker, chance);
        for (int partition = 0; partition < partitions; partition++) {
            subscriptions.add(new QueueSubscription<>(policy, effects, new Holder(), partition));
            progress.add(new SavedProgress<>(effects));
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
        onChannel(which, now, (subscription, channel) -> subscription.opened(consumers, now));
    }

    public void subscribed(ChannelEffects which, long now) {
        onChannel(which, now, (subscription, channel) -> subscription.subscribed(channel, now));
    }

    public void cancelled(ChannelEffects which, long now) {
        onChannel(which, now, (subscription, channel) -> channel.consumer = ChannelState.Consumer.NONE);
    }

    public void counted(ChannelEffects which, long ready, long now) {
        onChannel(which, now, (subscription, channel) -> subscription.counted(channel, ready, now));
    }

    /** {@code brokerMayLag} is how long the broker may take to notice, if it was the connection that failed. */
    public void channelClosed(ChannelEffects which, String why, Duration brokerMayLag, long now) {
        QueueSubscription<M> subscription = ownerOf(which);
        if (subscription != null) {
            subscription.closed(why, brokerMayLag, now, chance.getAsDouble());
            stalls.lookSoon();
            advance(now);
        }
    }

    /** A channel's deliveries must all be given, in the order of their tags, because one ack can cover many. */
    public void delivered(ChannelEffects which, InFlightDelivery<M> delivery, long now) {
        QueueSubscription<M> subscription = ownerOf(which);
        ChannelState<M> channel = subscription == null ? null : subscription.channel();
        if (channel == null) {
            effects.forget(delivery, false);
            return;
        }
        channel.add(delivery, now);
        delivery.explainedReturns = policy.settle().requeuedRetries(delivery.returns);
        if (delivery.returns > 0 || policy.isStream()) {
            progress.get(channel.partition).restore(delivery);
        }
        if (policy.takesCopies()) {
            crashes.arrived(delivery);
        } else {
            delivery.caution = Caution.NONE;
        }
        admitArrivals(channel, now);
        advance(now);
    }

    /** {@code notes} has the tallies by {@link EngineEffects#identify identity}, and is null if no notes can be kept. */
    public void notesRead(@Nullable Map<String, CrashTally> notes, long now) {
        crashes.notesRead(notes, now);
        for (QueueSubscription<M> subscription : subscriptions) {
            ChannelState<M> channel = subscription.channel();
            if (channel != null) {
                admitArrivals(channel, now);
            }
        }
        advance(now);
    }

    public void published(InFlightDelivery<M> delivery, PublishResult result, String detail, long now) {
        if (delivery.stage != Stage.GONE) {
            settler.afterPublish(delivery, result, detail, now);
            advance(now);
        }
    }

    /** The answers to publishes have all been passed on for now, so an ack may be the last for a while. */
    public void caughtUp(long now) {
        for (QueueSubscription<M> subscription : subscriptions) {
            ChannelState<M> channel = subscription.channel();
            if (channel != null && channel.hasAcksToSend() && !channel.acks.expectsMore(channel.held.size(), now)) {
                channel.sendAcks();
            }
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
            if (slots.refusal() != null) {
                stalls.lookSoon();
            }
            slots.threadStarted();
        }
        HandlerTask<M> task = slots.hasFreeSlot() ? planner.take(interrupt, now) : null;
        if (task == null) {
            threadLeft(now);
            return null;
        }
        slots.tasks.add(task);
        try {
            advance(now);
        } catch (RuntimeException | Error cutShort) {
            // The thread never gets the task, and recover() follows.
            slots.ended(task);
            release(task, null);
            throw cutShort;
        }
        return task;
    }

    /** A thread takes no more work. */
    public void threadLeft(long now) {
        slots.threadLeft();
        if (planner.next(now) == null) {
            caughtUp(now);
        }
        advance(now);
    }

    public void threadRefused(String why, long now) {
        slots.threadRefused(why, now);
        stalls.lookSoon();
        advance(now);
    }

    /**
     * The thread then asks for work again, or leaves.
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
                stalls.release(delivery);
                effects.unload(delivery);
                admit(delivery, now);
            }
            putBack(task, keys.size());
            if (keys.size() < task.size()) {
                InFlightDelivery<M> delivery = channel.arriving.element();
                stalls.hold(delivery, "cannot be read: " + shortage);
                channel.keysAt =
                        Times.after(now, Backoff.DEFAULT.after(++delivery.postponements, chance.getAsDouble()));
            }
        }
        afterTask(task, now);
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

    /**
     * Gives an outcome for each of the task's deliveries. The thread then asks for work again or leaves, unless the task
     * {@link HandlerTask#isAbandoned() was abandoned}.
     */
    public void handlerFinished(HandlerTask<M> task, List<AttemptOutcome> outcomes, long now) {
        if (end(task, outcomes)) {
            decide(task, outcomes, now);
        }
        afterTask(task, now);
    }

    /** The task was not begun, because it had been taken back or its channel had died. The thread then goes on as above. */
    public void taskSkipped(HandlerTask<M> task, long now) {
        if (end(task, null)) {
            putBack(task, 0);
        }
        afterTask(task, now);
    }

    /** An Error has struck the task's thread outside users' code, and the thread has left. It follows {@link #recover}. */
    public void taskLost(HandlerTask<M> task, long now) {
        if (slots.tasks.contains(task)) {
            end(task, null);
            threadLeft(now);
        }
    }

    public void offsetSaved(InFlightDelivery<M> delivery, long now) {
        if (delivery.stage != Stage.GONE) {
            settler.settle(delivery, Decision.Action.ACK, now);
            advance(now);
        }
    }

    /** The listeners have been told of a settlement. */
    public void reported(InFlightDelivery<M> delivery, long now) {
        if (waiting.reported(delivery)) {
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
                decide(task, Collections.nCopies(task.size(), task.timedOut), now);
            }
        }
        advance(now);
    }

    /** A delivery for which {@link EngineEffects#makeRoom} had no room may have it now. */
    public void roomMade(long now) {
        planner.roomMade();
        advance(now);
    }

    /**
     * An event was cut short by an Error, so some of its effects may never happen. Giving up the channels makes that
     * harmless: nothing more is acked on them, and the broker delivers the rest again.
     */
    public void recover(String why, long now) {
        slots.recount();
        subscriptions.forEach(each -> each.giveUp(why, now, chance.getAsDouble()));
        waiting.keepOnlyKeysOf(running());
        crashes.reset();
        stalls.lookSoon();
        timerFired(now);
    }

    // Questions.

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

    /** The handlers that were interrupted and are still running. */
    public int abandonedHandlers() {
        return slots.abandoned();
    }

    /** Null while all is well. */
    public @Nullable QueueCondition condition() {
        return stalls.condition();
    }

    // The state machine's own steps.

    private void advance(long now) {
        advanceChannels(now);
        if (slots.mayStartThread(now) && planner.next(now) != null) {
            slots.threadStarting();
            effects.startThread();
        }
        if (stalls.look(now)) {
            effects.conditionChanged();
        }
        wakeBy(nextWake(now));
    }

    /** A thread that is about to ask for work or to leave brings the next event, so no other is started for it. */
    private void afterTask(HandlerTask<M> task, long now) {
        if (task.abandoned) {
            advance(now);
        } else {
            advanceChannels(now);
        }
    }

    private void advanceChannels(long now) {
        while (waiting.nextWake() <= now) {
            settler.wake(waiting.wake(), !slots.tasks.isEmpty() || slots.isStarting(), now);
        }
        QueueSubscription<M> rested = null;
        for (int i = 0; i < subscriptions.size(); i++) {
            QueueSubscription<M> each = subscriptions.get(i);
            each.step(wish, now);
            ChannelState<M> channel = each.channel();
            if (channel != null && channel.hasAcksToSend() && now >= channel.acks.dueAt()) {
                channel.sendAcks();
            }
            if (each.phase() == Phase.RESTING && (rested == null || each.restingSince() < rested.restingSince())) {
                rested = each;
            }
        }
        if (rested != null && now >= gate.opensAt() && (now >= nextRecall || lacksWork(now))) {
            nextRecall = Times.after(now, policy.flow().longestHold());
            rested.recall();
            rested.step(wish, now);
        }
    }

    /** Resting partitions come back one at a time, so that they take no more than the handlers can start. */
    private boolean lacksWork(long now) {
        return slots.hasFreeSlot()
                && planner.next(now) == null
                && subscriptions.stream().noneMatch(each -> each.isSubscribing(now));
    }

    /** The one place that works out when time alone can next change anything. Handlers' deadlines set the timer themselves. */
    private long nextWake(long now) {
        long at = Times.earlier(Math.min(waiting.nextWake(), stalls.lookAt()), slots.nextStart(), now);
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

    private void decide(HandlerTask<M> task, List<AttemptOutcome> outcomes, long now) {
        boolean wasOpen = gate.outage() != null;
        gate.attemptEnded(task, outcomes, now);
        if (wasOpen != (gate.outage() != null)) {
            stalls.lookSoon();
        }
        settler.afterAttempt(task, outcomes, wasOpen, now);
    }

    /** Gives whether the task's result counts. */
    @CanIgnoreReturnValue
    private boolean end(HandlerTask<M> task, @Nullable List<AttemptOutcome> outcomes) {
        slots.ended(task);
        if (task.abandoned) {
            abandonedChanged();
        } else {
            release(task, outcomes);
        }
        return !task.abandoned;
    }

    private void takeBack(HandlerTask<M> task) {
        slots.abandon(task);
        release(task, null);
        abandonedChanged();
    }

    private void abandonedChanged() {
        stalls.lookSoon();
        effects.conditionChanged();
    }

    /** Frees what a task had. Those of its deliveries that have gone back to their queue get no decision. */
    private void release(HandlerTask<M> task, @Nullable List<AttemptOutcome> outcomes) {
        gate.taskEnded(task);
        planner.keySearches -= task.findsKeys() ? 1 : 0;
        for (int i = 0; i < task.size(); i++) {
            InFlightDelivery<M> delivery = task.deliveries.get(i);
            if (delivery.stage == Stage.GONE) {
                waiting.releaseKey(delivery);
                effects.unload(delivery);
            }
        }
        crashes.ended(task, outcomes);
    }

    /** The task's deliveries from this index on wait again as they did before it. */
    private void putBack(HandlerTask<M> task, int from) {
        for (InFlightDelivery<M> delivery : task.deliveries.subList(from, task.size())) {
            if (delivery.stage == Stage.RUNNING) {
                effects.unload(delivery);
                if (task.findsKeys()) {
                    delivery.channel.move(delivery, Stage.ARRIVING);
                } else {
                    waiting.makeReady(delivery, true);
                }
            }
        }
    }

    private Set<InFlightDelivery<M>> running() {
        return slots.tasks.stream().flatMap(task -> task.deliveries.stream()).collect(Collectors.toSet());
    }

    private @Nullable QueueSubscription<M> ownerOf(ChannelEffects which) {
        for (int i = 0; i < subscriptions.size(); i++) {
            if (subscriptions.get(i).owns(which)) {
                return subscriptions.get(i);
            }
        }
        return null;
    }

    private void onChannel(ChannelEffects which, long now, BiConsumer<QueueSubscription<M>, ChannelState<M>> change) {
        QueueSubscription<M> subscription = ownerOf(which);
        ChannelState<M> channel = subscription == null ? null : subscription.channel();
        if (subscription != null && channel != null) {
            change.accept(subscription, channel);
            stalls.lookSoon();
            advance(now);
        }
    }

    private final class Holder implements QueueSubscription.Holder<M> {
        @Override
        public boolean isWorthWaitingFor(InFlightDelivery<M> delivery, long now) {
            return planner.isWorthWaitingFor(delivery, now);
        }

        @Override
        public void renewBeforeHandBack(ChannelState<M> channel, long now) {
            settler.renewBeforeHandBack(channel, now);
        }

        @Override
        public void channelEnded(ChannelState<M> channel, boolean handedBack) {
            Set<InFlightDelivery<M>> running = running();
            List<InFlightDelivery<M>> held = channel.held.stream()
                    .filter(each -> each.stage != Stage.GONE)
                    .toList();
            progress.get(channel.partition).save(held, handedBack);
            waiting.drop(channel, running);
            crashes.channelEnded(channel, handedBack);
            for (InFlightDelivery<M> delivery : held) {
                stalls.release(delivery);
                if (!running.contains(delivery)) {
                    effects.unload(delivery);
                }
                delivery.stage = Stage.GONE;
                effects.forget(delivery, true);
            }
        }
    }
}
