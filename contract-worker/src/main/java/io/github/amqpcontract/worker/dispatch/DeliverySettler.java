package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.Decision.Action;
import io.github.amqpcontract.worker.settle.DeliveryHistory;
import io.github.amqpcontract.worker.settle.PublishResult;
import io.github.amqpcontract.worker.settle.SettleCommand;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Asks the {@link SettlePolicy} what becomes of a delivery, and carries that out. */
final class DeliverySettler<M> {
    /** Long enough for a burst of prefetched messages to arrive, and for an ack to reach its queue. */
    private static final Duration QUIET = Duration.ofMillis(50);

    private final ConsumePolicy policy;
    private final EngineEffects<M> effects;
    private final WorkingMemory memory;
    private final DoubleSupplier chance;

    DeliverySettler(ConsumePolicy policy, EngineEffects<M> effects, WorkingMemory memory, DoubleSupplier chance) {
        this.policy = policy;
        this.effects = effects;
        this.memory = memory;
        this.chance = chance;
    }

    /** A copy goes to the back of the queue, so a message whose order matters cannot have one. */
    boolean needsRenewal(InFlightDelivery<M> delivery) {
        return policy.limit().isNear(delivery.returns) && !policy.keyed() && !delivery.renewalRefused;
    }

    /** Whether it may kill the worker, and so begins only once the acks and renewals before it have reached the broker. */
    boolean needsQuiet(ChannelState<M> channel, InFlightDelivery<M> delivery) {
        return delivery.suspect || (policy.limit().isNear(delivery.returns) && !channel.window.isNarrow());
    }

    void awaitQuiet(ChannelState<M> channel, long now) {
        channel.quietAt = EngineTimer.after(now, QUIET);
    }

    /**
     * Decides on each delivery of a task. None is given up for what its batch did: those run again in two halves, until the
     * one to blame is alone.
     */
    void afterAttempt(
            ChannelState<M> channel, List<InFlightDelivery<M>> deliveries, List<AttemptOutcome> outcomes, long now) {
        // With one jitter for all, a batch that waits in the worker comes back together.
        double jitter = chance.getAsDouble();
        List<InFlightDelivery<M>> suspected = List.of();
        for (int i = 0; i < deliveries.size(); i++) {
            InFlightDelivery<M> delivery = deliveries.get(i);
            delivery.half = null;
            if (deliveries.size() > 1 && outcomes.get(i).mayBeAnothersFault()) {
                suspected = suspected.isEmpty() ? new ArrayList<>() : suspected;
                suspected.add(delivery);
            } else {
                decide(channel, delivery, outcomes.get(i), jitter, now);
            }
        }
        if (!suspected.isEmpty()) {
            runAgainTogether(channel, suspected.subList(suspected.size() / 2, suspected.size()));
            runAgainTogether(channel, suspected.subList(0, suspected.size() / 2));
        }
    }

    private void runAgainTogether(ChannelState<M> channel, List<InFlightDelivery<M>> deliveries) {
        Object half = new Object();
        for (InFlightDelivery<M> delivery : deliveries) {
            delivery.half = half;
            unload(delivery);
            channel.moveTo(delivery, Stage.WAITING);
            channel.waiting.addAgain(delivery, true);
        }
    }

    private void decide(
            ChannelState<M> channel, InFlightDelivery<M> delivery, AttemptOutcome outcome, double jitter, long now) {
        if (needsQuiet(channel, delivery)) {
            awaitQuiet(channel, now);
        }
        delivery.suspect = false; // The worker has survived it.
        AttemptOutcome.Failure failure = outcome.failure();
        AttemptOutcome.Failure last = delivery.outcome.failure();
        if (failure != null && failure.outOfMemory() && (last == null || !last.outOfMemory())) {
            delivery.postponements = 0; // Only shortages count toward the limit on them.
        }
        delivery.outcome = outcome;
        if (failure == null) {
            delivery.decision = policy.settle().afterSuccess(outcome);
        } else {
            var history = new DeliveryHistory(
                    delivery.attempt,
                    delivery.returns,
                    delivery.postponements,
                    delivery.key != null,
                    needsRenewal(delivery));
            delivery.decision = policy.settle().afterFailure(failure, history, jitter);
            delivery.postponements = delivery.decision.action() == Action.POSTPONE ? delivery.postponements + 1 : 0;
            if (delivery.decision.action() == Action.POSTPONE && failure.delay() == null) {
                holdThroughOutage(
                        channel,
                        delivery,
                        "its handler has postponed messages: " + failure.error().reason());
            }
            effects.failed(delivery, failure);
        }
        carryOut(channel, delivery, delivery.decision, now);
    }

    void renew(ChannelState<M> channel, InFlightDelivery<M> delivery, long now) {
        delivery.decision = Decision.RENEW;
        carryOut(channel, delivery, Decision.RENEW, now);
    }

    void afterPublish(
            ChannelState<M> channel, InFlightDelivery<M> delivery, PublishResult result, String detail, long now) {
        Decision next =
                policy.settle().afterPublish(delivery.decision, result, delivery.publishFailures, chance.getAsDouble());
        delivery.publishFailures = next.action() == Action.PUBLISH_AGAIN ? delivery.publishFailures + 1 : 0;
        if (delivery.decision.action() == Action.RENEW) {
            channel.renewing--;
            awaitQuiet(channel, now);
            if (next.action() != Action.ACK) {
                delivery.renewalRefused = true;
                effects.nearsLimit(delivery);
            }
        } else if (next.action() == Action.PUBLISH_AGAIN) {
            holdThroughOutage(channel, delivery, "a retry or dead letter cannot be placed: " + detail);
        } else if (next.action() != Action.ACK) {
            delivery.decision = next;
        }
        carryOut(channel, delivery, next, now);
    }

    private void carryOut(ChannelState<M> channel, InFlightDelivery<M> delivery, Decision decision, long now) {
        switch (decision.action()) {
            case ACK, REJECT, REQUEUE -> {
                if (policy.isStream()) {
                    channel.moveTo(delivery, Stage.SETTLING);
                    effects.saveOffset(delivery);
                } else {
                    settle(channel, delivery, decision.action(), now);
                }
            }
            case REPLY, RETRY_AT_BACK, RETRY_AFTER_WAIT, WAIT_LONGER, DEAD_LETTER, RENEW -> {
                channel.renewing += decision.action() == Action.RENEW ? 1 : 0;
                channel.moveTo(delivery, Stage.SETTLING);
                publishWhenThereIsMemory(channel, delivery);
            }
            case RETRY_IN_PLACE -> {
                endOutage(channel, delivery);
                effects.settled(delivery, Settlement.Action.RETRIED);
                delivery.attempt++;
                delay(channel, delivery, Stage.WAITING, inPlace(delivery, decision), now);
            }
            case POSTPONE -> delay(channel, delivery, Stage.WAITING, inPlace(delivery, decision), now);
            case PUBLISH_AGAIN -> delay(channel, delivery, Stage.SETTLING, decision.delay(), now);
        }
    }

    /** The start has checked the queue's own delays against the ack timeout, but could not check a handler's. */
    private Duration inPlace(InFlightDelivery<M> delivery, Decision decision) {
        AttemptOutcome.Failure failure = delivery.outcome.failure();
        Duration longest = policy.flow().longestRetryInPlace();
        return failure != null && failure.delay() != null && decision.delay().compareTo(longest) > 0
                ? longest
                : decision.delay();
    }

    /** One that has its memory must not wait behind one that is waiting for that very memory. */
    void publishWhenThereIsMemory(ChannelState<M> channel, InFlightDelivery<M> delivery) {
        if (memory.reserve(delivery)) {
            effects.publish(delivery);
        } else {
            channel.toPublish.add(delivery);
        }
    }

    /** The delivery keeps its key's turn, but neither a thread nor working memory. */
    void delay(ChannelState<M> channel, InFlightDelivery<M> delivery, Stage stage, Duration delay, long now) {
        unload(delivery);
        channel.moveTo(delivery, stage);
        delivery.wakeAt = EngineTimer.after(now, delay);
        channel.delayed.add(delivery);
    }

    void unload(InFlightDelivery<M> delivery) {
        effects.unload(delivery);
        memory.release(delivery);
    }

    /** {@code how} is an ack, a rejection or a requeue. A stream takes only acks. */
    void settle(ChannelState<M> channel, InFlightDelivery<M> delivery, Action how, long now) {
        if (how == Action.ACK) {
            channel.acks.add(delivery.tag, now);
        } else {
            channel.effects.send(new SettleCommand.Reject(delivery.tag, how == Action.REQUEUE));
        }
        endOutage(channel, delivery);
        Action decided = delivery.decision.action();
        boolean reports = decided != Action.RENEW
                && decided != Action.WAIT_LONGER
                && effects.settled(delivery, reportedAs(decided));
        channel.remove(delivery, now);
        memory.release(delivery);
        effects.forget(delivery, decided == Action.RENEW);
        delivery.awaitsReport = reports && delivery.key != null;
        if (!reports && delivery.key != null) {
            channel.waiting.releaseKey(delivery.key);
        }
    }

    private Settlement.Action reportedAs(Action decided) {
        return switch (decided) {
            case ACK, REPLY -> Settlement.Action.HANDLED;
            case DEAD_LETTER, REJECT ->
                policy.settle().queue().dropsPoison() ? Settlement.Action.DROPPED : Settlement.Action.DEAD_LETTERED;
            default -> Settlement.Action.RETRIED;
        };
    }

    void holdThroughOutage(ChannelState<M> channel, InFlightDelivery<M> delivery, String why) {
        channel.heldByOutage += delivery.heldByOutage ? 0 : 1;
        delivery.heldByOutage = true;
        channel.outage = why;
        effects.conditionChanged();
    }

    void endOutage(ChannelState<M> channel, InFlightDelivery<M> delivery) {
        if (delivery.heldByOutage) {
            delivery.heldByOutage = false;
            channel.heldByOutage--;
            effects.conditionChanged();
        }
    }
}
