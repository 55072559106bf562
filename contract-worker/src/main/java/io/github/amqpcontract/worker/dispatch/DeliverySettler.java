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
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Asks the {@link SettlePolicy} what becomes of a delivery, and carries that out. */
final class DeliverySettler<M> {
    /** A delivery with no key that has been postponed for this long gives its place to others, if they need it. */
    private static final Duration MAKES_WAY_AFTER = Duration.ofSeconds(10);

    private static final Duration AFTER_REFUSED_RENEWAL = Duration.ofMinutes(1);

    /** How long a last failure waits for those that would open the breaker. */
    private static final Duration DOUBT = Duration.ofMillis(500);

    /** One success may be of a message that needs nothing of what is down. */
    private static final int MOST_OUTAGES = 3;

    /** After this many postponements in a row, one message of a batch may be holding up the rest. */
    private static final int POSTPONEMENTS_OF_A_WHOLE_BATCH = 4;

    private final ConsumePolicy policy;
    private final EngineEffects<M> effects;
    private final WaitingDeliveries<M> waiting;
    private final CrashWatch<M> crashes;
    private final StallWatch<M> stalls;
    private final @Nullable CircuitBreaker breaker;
    private final DoubleSupplier chance;

    DeliverySettler(
            ConsumePolicy policy,
            EngineEffects<M> effects,
            WaitingDeliveries<M> waiting,
            CrashWatch<M> crashes,
            StallWatch<M> stalls,
            @Nullable CircuitBreaker breaker,
            DoubleSupplier chance) {
        this.policy = policy;
        this.effects = effects;
        this.waiting = waiting;
        this.crashes = crashes;
        this.stalls = stalls;
        this.breaker = breaker;
        this.chance = chance;
    }

    /**
     * Decides on each delivery of a task that is still ours. None is given up for what its batch did: those run again in two
     * halves, until the one to blame is alone.
     *
     * @param wasOpen whether the breaker was open before this attempt ended
     */
    void afterAttempt(HandlerTask<M> task, List<AttemptOutcome> outcomes, boolean wasOpen, long now) {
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
                suspected.add(delivery);
            } else if (breaker != null && task.begun && failure.kind().mayBeAnOutage() && !decision.usesNoAttempt()) {
                behindBreaker(delivery, decision, breaker, wasOpen, now);
            } else {
                fail(delivery, decision, now);
            }
        }
        if (!suspected.isEmpty()) {
            runAgainTogether(suspected.subList(suspected.size() / 2, suspected.size()));
            runAgainTogether(suspected.subList(0, suspected.size() / 2));
        }
        if (task.deliveries.get(0).batchHandler != null) {
            halveIfLongPostponed(task.deliveries);
        }
    }

    private void halveIfLongPostponed(List<InFlightDelivery<M>> batch) {
        Object[] halves = {new Object(), new Object()};
        if (batch.stream()
                .anyMatch(
                        each -> each.stage == Stage.DELAYED && each.postponements >= POSTPONEMENTS_OF_A_WHOLE_BATCH)) {
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).half = halves[2 * i / batch.size()];
            }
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

    private void runAgainTogether(List<InFlightDelivery<M>> deliveries) {
        Object half = new Object();
        for (InFlightDelivery<M> delivery : deliveries) {
            delivery.half = half;
            effects.unload(delivery);
            waiting.makeReady(delivery, true);
        }
    }

    /**
     * A failure costs nothing while the breaker is open. The ones that open it cost nothing either where they would be the
     * last, unless others have succeeded between several outages of the message's.
     */
    private void behindBreaker(
            InFlightDelivery<M> delivery, Decision decision, CircuitBreaker breaker, boolean wasOpen, long now) {
        CircuitBreaker.Streak last = delivery.failedIn;
        delivery.outages += last != null && last != breaker.streak() && last.openedTheBreaker() ? 1 : 0;
        delivery.failedIn = breaker.streak();
        if (wasOpen) {
            breaker.tried(effects.identify(delivery), now);
        }
        if (wasOpen ? holdsUpItsKey(delivery) && breaker.hasLongTriedOnlyOne(now) : delivery.outages >= MOST_OUTAGES) {
            fail(delivery, decision, now);
        } else if (breaker.outage() != null) {
            excuse(delivery, now);
        } else if (decision.givesUp()) {
            delivery.decision = decision;
            delay(delivery, Stage.DOUBTED, DOUBT, now);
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
                stalls.hold(delivery, "is postponed: " + failure.error().reason());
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
        } else if (delivery.stage == Stage.DELAYED || streak == null || breaker == null) {
            // While the breaker is open, deliveries take turns.
            waiting.makeReady(delivery, breaker == null || breaker.outage() == null);
        } else if (streak.openedTheBreaker()) {
            excuse(delivery, now);
        } else if (othersRun && streak == breaker.streak()) {
            delay(delivery, Stage.DOUBTED, DOUBT, now);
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
            effects.renewalRefused(delivery, detail);
        }
        delivery.publishFailures = next.action() == Action.PUBLISH_AGAIN ? delivery.publishFailures + 1 : 0;
        switch (next.action()) {
            case ACK -> finish(delivery, Action.ACK, now);
            case PUBLISH_AGAIN -> {
                stalls.hold(delivery, "has a retry or dead letter that cannot be placed: " + detail);
                delay(delivery, Stage.COPY_DELAYED, next.delay(), now);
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
                stalls.release(delivery);
                effects.settled(delivery, Settlement.Action.RETRIED);
                delivery.attempt++;
                delay(delivery, Stage.DELAYED, inPlace(delivery, decision), now);
            }
            case POSTPONE -> delay(delivery, Stage.DELAYED, inPlace(delivery, decision), now);
        }
    }

    private void publish(InFlightDelivery<M> delivery) {
        delivery.channel.move(delivery, Stage.SETTLING);
        if (delivery.decision.action() == Action.RENEW || delivery.caution == Caution.CONDEMNED) {
            crashes.copyBegan(delivery);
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

    private void delay(InFlightDelivery<M> delivery, Stage stage, Duration delay, long now) {
        effects.unload(delivery);
        waiting.delay(delivery, stage, Times.after(now, delay));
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
        stalls.release(delivery);
        crashes.settled(delivery, decided == Action.RENEW, now);
        boolean reports = !delivery.decision.usesNoAttempt() && effects.settled(delivery, reportedAs(delivery));
        effects.unload(delivery);
        channel.remove(delivery, now);
        effects.forget(delivery, decided == Action.RENEW);
        if (reports && delivery.key != null) {
            waiting.awaitReport(delivery);
        } else {
            waiting.releaseKey(delivery);
        }
        if (delivery.caution != Caution.NONE && channel.hasAcksToSend()) {
            channel.sendAcks(); // The next try may kill the process.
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
