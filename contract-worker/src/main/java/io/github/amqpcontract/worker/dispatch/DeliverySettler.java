package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.Decision.Action;
import io.github.amqpcontract.worker.settle.DeliveryHistory;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.settle.PublishResult;
import io.github.amqpcontract.worker.settle.SettleCommand;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Asks the {@link SettlePolicy} what becomes of a delivery, and carries that out. */
record DeliverySettler<M>(
        ConsumePolicy policy,
        EngineEffects<M> effects,
        WaitingDeliveries<M> waiting,
        HandlerSlots<M> slots,
        CrashWatch<M> crashes,
        CircuitBreaker breaker,
        DoubleSupplier chance) {
    /** A delivery with no key that has been postponed for this long gives its place to others, if they need it. */
    private static final Duration MAKES_WAY_AFTER = Duration.ofSeconds(10);

    private static final Duration AFTER_REFUSED_RENEWAL = Duration.ofMinutes(1);

    /** How long a last failure waits for those that would open the breaker. */
    private static final Duration DOUBT = Duration.ofMillis(500);

    /** One success may be of a message that needs nothing of what is down. */
    private static final int MOST_OUTAGES = 3;

    /** After this many postponements in a row, one message of a batch may be holding up the rest. */
    private static final int POSTPONEMENTS_OF_A_WHOLE_BATCH = 4;

    /**
     * Decides on each delivery of a task that is still ours. None is given up for what its batch did: those run again in two
     * halves, until the one to blame is alone.
     */
    void afterAttempt(HandlerTask<M> task, List<AttemptOutcome> outcomes, long now) {
        boolean wasOpen = breaker.outage() != null;
        breaker.attemptEnded(task, outcomes, now);
        List<InFlightDelivery<M>> suspected = List.of();
        // With one jitter for all, a batch that waits in the worker comes back together.
        double jitter = outcomes.get(0).failure() == null && task.size() == 1 ? 0 : chance.getAsDouble();
        for (int i = 0; i < task.size(); i++) {
            InFlightDelivery<M> delivery = task.deliveries.get(i);
            if (delivery.stage == Stage.GONE) {
                continue;
            }
            AttemptOutcome.Failure failure = record(delivery, outcomes.get(i));
            if (failure == null) {
                carryOut(delivery, policy.settle().afterSuccess(delivery.outcome), now);
                continue;
            }
            Decision decision = policy.settle().afterFailure(failure, history(delivery, now), jitter);
            if (decision.givesUp() && task.size() > 1 && failure.kind().mayBeAnothersFault()) {
                suspected = suspected.isEmpty() ? new ArrayList<>() : suspected;
                suspected.add(0, delivery); // Last first, so that they are ready in their order.
            } else if (breaker.isUsed() && task.begun && failure.kind().mayBeAnOutage() && !decision.usesNoAttempt()) {
                behindBreaker(delivery, decision, wasOpen, now);
            } else {
                fail(delivery, decision, now);
            }
        }
        if (!suspected.isEmpty()) {
            halve(suspected);
            suspected.forEach(each -> waiting.makeReady(each, true));
        }
        if (task.deliveries.get(0).batchHandler != null
                && task.deliveries.stream().anyMatch(this::mayHoldUpItsBatch)) {
            halve(task.deliveries);
        }
    }

    private boolean mayHoldUpItsBatch(InFlightDelivery<M> delivery) {
        return delivery.stage == Stage.DELAYED && delivery.postponements >= POSTPONEMENTS_OF_A_WHOLE_BATCH;
    }

    private void halve(List<InFlightDelivery<M>> batch) {
        Object[] halves = {new Object(), new Object()};
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).half = halves[i < batch.size() / 2 ? 0 : 1];
        }
    }

    private AttemptOutcome.@Nullable Failure record(InFlightDelivery<M> delivery, AttemptOutcome outcome) {
        AttemptOutcome.Failure failure = outcome.failure();
        AttemptOutcome.Failure last = delivery.outcome.failure();
        if (failure != null && failure.outOfMemory() && (last == null || !last.outOfMemory())) {
            delivery.postponements = 0; // Only shortages count toward the limit on them.
        }
        delivery.outcome = outcome;
        delivery.half = null;
        if (delivery.caution != Caution.CONDEMNED) {
            delivery.explainedReturns = delivery.returns; // The worker has survived it.
        }
        return failure;
    }

    /**
     * A failure costs nothing while the breaker is open. The ones that open it cost nothing either where they would be the
     * last, unless others have succeeded between several outages of the message's.
     */
    private void behindBreaker(InFlightDelivery<M> delivery, Decision decision, boolean wasOpen, long now) {
        CircuitBreaker.Streak last = delivery.failedIn;
        delivery.outages += last != null && last != breaker.streak && last.openedTheBreaker() ? 1 : 0;
        delivery.failedIn = breaker.streak;
        if (wasOpen) {
            breaker.tried(effects.identify(delivery), now);
        }
        if (wasOpen ? holdsUpItsKey(delivery) && breaker.hasLongTriedOnlyOne(now) : delivery.outages >= MOST_OUTAGES) {
            fail(delivery, decision, now);
        } else if (breaker.outage() != null) {
            excuse(delivery, now);
        } else if (decision.givesUp()) {
            delivery.decision = decision;
            waiting.delay(delivery, Stage.DOUBTED, Times.after(now, DOUBT));
        } else {
            fail(delivery, decision, now);
        }
    }

    private boolean holdsUpItsKey(InFlightDelivery<M> delivery) {
        return delivery.key != null && (delivery.channel.held.size() > 1 || policy.prefetch() == 1);
    }

    /** Treats the delivery's failure as a postponement. */
    private void excuse(InFlightDelivery<M> delivery, long now) {
        Duration named = Objects.requireNonNull(delivery.outcome.failure()).delay();
        Decision wait = new Decision(Action.POSTPONE, named == null ? Duration.ZERO : named);
        fail(delivery, makesWay(delivery, now) ? Decision.RENEW : wait, now);
    }

    private DeliveryHistory history(InFlightDelivery<M> delivery, long now) {
        return new DeliveryHistory(
                delivery.attempt,
                delivery.returns,
                delivery.postponements,
                delivery.key != null,
                makesWay(delivery, now));
    }

    private boolean makesWay(InFlightDelivery<M> delivery, long now) {
        return delivery.caution == Caution.BLIND
                ? mayGoToTheBack(delivery, now)
                : hasLongBeenPostponed(delivery, now) && delivery.channel.held.size() >= policy.prefetch();
    }

    private boolean hasLongBeenPostponed(InFlightDelivery<M> delivery, long now) {
        return delivery.postponements > 0
                && now >= Times.after(delivery.postponedSince, MAKES_WAY_AFTER)
                && mayGoToTheBack(delivery, now);
    }

    private boolean mayGoToTheBack(InFlightDelivery<M> delivery, long now) {
        return delivery.key == null && policy.takesCopies() && now >= delivery.renewableAt;
    }

    private void fail(InFlightDelivery<M> delivery, Decision decision, long now) {
        AttemptOutcome.Failure failure = Objects.requireNonNull(delivery.outcome.failure());
        delivery.decision = decision;
        if (!decision.usesNoAttempt()) {
            delivery.postponements = 0;
            effects.failed(delivery, failure);
        } else {
            delivery.postponedSince = delivery.postponements++ == 0 ? now : delivery.postponedSince;
            // A postponement with a delay is a retry that has come back before the time that its handler named.
            if (failure.kind() != FailureKind.POSTPONED || failure.delay() == null) {
                delivery.heldUpBy = "is postponed: " + failure.error().reason();
                effects.settled(delivery, Settlement.Action.POSTPONED);
            }
        }
        carryOut(delivery, decision, now);
    }

    /** A delivery's time has come. {@code othersRun} says whether more failures may be about to follow. */
    void wake(InFlightDelivery<M> delivery, boolean othersRun, long now) {
        CircuitBreaker.Streak streak = delivery.failedIn;
        if (delivery.stage == Stage.COPY_DELAYED) {
            publish(delivery);
        } else if (delivery.stage == Stage.DELAYED || streak == null) {
            // While the breaker is open, deliveries take turns.
            waiting.makeReady(delivery, breaker.outage() == null);
        } else if (streak.openedTheBreaker()) {
            excuse(delivery, now);
        } else if (othersRun && streak == breaker.streak) {
            waiting.delay(delivery, Stage.DOUBTED, Times.after(now, DOUBT));
        } else {
            fail(delivery, delivery.decision, now);
        }
    }

    /** A copy goes to the back of the queue, where the broker counts its returns from zero. */
    boolean shouldRenewOnArrival(InFlightDelivery<M> delivery) {
        return policy.limit().isNear(delivery.returns)
                && policy.renewsNearLimit()
                && delivery.caution != Caution.CONDEMNED
                && !crashes.needsItsCount(delivery);
    }

    /** Without a copy, these would come back as the first again, and nearer to the limit or to being blamed. */
    void renewBeforeHandBack(ChannelState<M> channel, long now) {
        if (!policy.renewsNearLimit()) {
            return;
        }
        for (InFlightDelivery<M> delivery : List.copyOf(channel.held)) {
            boolean waits = delivery.stage == Stage.ARRIVING
                    || delivery.stage == Stage.READY
                    || delivery.stage == Stage.DELAYED;
            boolean atRisk = policy.limit().isRising(delivery.returns) || delivery.caution == Caution.BLIND;
            if (waits && now >= delivery.renewableAt && (atRisk || hasLongBeenPostponed(delivery, now))) {
                waiting.remove(delivery);
                carryOut(delivery, Decision.RENEW, now);
            }
        }
    }

    void afterPublish(InFlightDelivery<M> delivery, PublishResult result, String detail, long now) {
        Decision published = delivery.decision;
        Decision next = policy.settle().afterPublish(published, result, delivery.publishFailures, chance.getAsDouble());
        crashes.copyEnded(delivery, now);
        if (published.action() == Action.RENEW && next.action() != Action.ACK) {
            delivery.renewableAt = Times.after(now, AFTER_REFUSED_RENEWAL);
        }
        delivery.publishFailures = next.action() == Action.PUBLISH_AGAIN ? delivery.publishFailures + 1 : 0;
        switch (next.action()) {
            case ACK -> finish(delivery, Action.ACK, now);
            case PUBLISH_AGAIN -> {
                delivery.heldUpBy = "has a retry or dead letter that cannot be placed: " + detail;
                waiting.delay(delivery, Stage.COPY_DELAYED, Times.after(now, next.delay()));
            }
            default -> carryOut(delivery, next, now);
        }
    }

    void carryOut(InFlightDelivery<M> delivery, Decision decision, long now) {
        delivery.decision = decision;
        switch (decision.action()) {
            case ACK, REJECT, REQUEUE -> finish(delivery, decision.action(), now);
            case REPLY, RETRY_AT_BACK, RETRY_AFTER_WAIT, WAIT_LONGER, DEAD_LETTER, RENEW, PUBLISH_AGAIN ->
                publish(delivery);
            case RETRY_IN_PLACE -> {
                delivery.heldUpBy = null;
                effects.settled(delivery, Settlement.Action.RETRIED);
                delivery.attempt++;
                waiting.delay(delivery, Stage.DELAYED, Times.after(now, inPlace(delivery, decision)));
            }
            case POSTPONE -> waiting.delay(delivery, Stage.DELAYED, Times.after(now, inPlace(delivery, decision)));
        }
    }

    private void publish(InFlightDelivery<M> delivery) {
        delivery.channel.move(delivery, Stage.SETTLING);
        if (delivery.decision.action() == Action.RENEW || delivery.caution == Caution.CONDEMNED) {
            crashes.copying.add(delivery);
        }
        effects.publish(delivery);
    }

    /** The start has checked the queue's own delays against the ack timeout, but could not check a handler's. */
    private Duration inPlace(InFlightDelivery<M> delivery, Decision decision) {
        AttemptOutcome.Failure failure = delivery.outcome.failure();
        Duration longest = policy.flow().longestRetryInPlace();
        return failure != null && failure.delay() != null && decision.delay().compareTo(longest) > 0
                ? longest
                : decision.delay();
    }

    private void finish(InFlightDelivery<M> delivery, Action how, long now) {
        if (policy.isStream()) {
            delivery.channel.move(delivery, Stage.SETTLING);
            effects.saveOffset(delivery);
        } else {
            settle(delivery, how, now);
        }
    }

    /** {@code how} is an ack, a rejection or a requeue. A stream takes only acks. */
    void settle(InFlightDelivery<M> delivery, Action how, long now) {
        ChannelState<M> channel = delivery.channel;
        if (how == Action.ACK) {
            channel.acks.add(delivery.tag, now);
        } else {
            channel.effects.send(new SettleCommand.Reject(delivery.tag, how == Action.REQUEUE));
        }
        Action decided = delivery.decision.action();
        crashes.settled(delivery, decided == Action.RENEW, now);
        boolean reports = !delivery.decision.usesNoAttempt() && effects.settled(delivery, reportedAs(delivery));
        channel.remove(delivery, now);
        effects.forget(delivery, decided == Action.RENEW);
        if (reports && delivery.key != null) {
            waiting.unreported.add(delivery);
        } else {
            waiting.releaseKey(delivery);
        }
        if (delivery.caution != Caution.NONE && channel.hasAcksToSend()) {
            channel.sendAcks(); // The next try may kill the process.
        }
    }

    /** The broker has these deliveries again. One whose handler is still running keeps its room and its key until that ends. */
    void forget(ChannelState<M> ended, List<InFlightDelivery<M>> held, boolean handedBack) {
        Set<InFlightDelivery<M>> running = slots.running();
        waiting.drop(ended, running);
        crashes.channelEnded(ended, handedBack);
        for (InFlightDelivery<M> delivery : held) {
            if (!running.contains(delivery)) {
                effects.unload(delivery);
            }
            delivery.stage = Stage.GONE;
            effects.forget(delivery, true);
        }
    }

    private Settlement.Action reportedAs(InFlightDelivery<M> delivery) {
        return switch (delivery.decision.action()) {
            case ACK, REPLY -> Settlement.Action.HANDLED;
            case DEAD_LETTER, REJECT ->
                policy.settle().queue().dropsPoison() ? Settlement.Action.DROPPED : Settlement.Action.DEAD_LETTERED;
            default -> Settlement.Action.RETRIED;
        };
    }
}
