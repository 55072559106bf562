package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.ChannelState.Consumer;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.dispatch.QueueCondition.Kind;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Phase;
import io.github.amqpcontract.worker.settle.Caution;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads from the engine's state, at one moment, why a queue is not being worked through. It changes nothing. */
record StallDiagnosis<M>(
        ConsumePolicy policy,
        List<QueueSubscription<M>> subscriptions,
        HandlerSlots<M> slots,
        StartGate gate,
        TaskPlanner<M> planner,
        long now) {
    /** Shorter waits are part of ordinary work. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** The same, while handlers are running that may be about to end. */
    private static final Duration PATIENCE_WITH_HANDLERS = Duration.ofSeconds(30);

    @Nullable
    QueueCondition condition() {
        QueueCondition partial = null;
        int still = 0;
        for (int partition = 0; partition < subscriptions.size(); partition++) {
            QueueSubscription<M> subscription = subscriptions.get(partition);
            ChannelState<M> channel = subscription.channel();
            String outage = subscription.outage;
            if (outage != null) {
                return new QueueCondition(Kind.NOT_CONSUMING, partition, outage);
            }
            String cause = channel == null ? whyNoChannel(subscription) : whyStill(channel);
            still += cause != null && channel != null ? 1 : 0;
            partial = partial == null && cause != null ? new QueueCondition(Kind.DEGRADED, partition, cause) : partial;
        }
        if (slots.isAtAbandonedBound()) {
            return new QueueCondition(Kind.BLOCKED, -1, slots.abandoned + " handlers that timed out are still running");
        }
        // With no message to try, an open breaker holds nothing back, and could not find out that the outage is over.
        String outage = gate.breaker.outage();
        if (outage != null && subscriptions.stream().anyMatch(this::mayHaveMessages)) {
            return new QueueCondition(Kind.HOLDING, -1, outage);
        }
        List<InFlightDelivery<M>> heldUp = planner.channels()
                .flatMap(channel -> channel.held.stream())
                .filter(each -> each.heldUpBy != null)
                .toList();
        if (!heldUp.isEmpty()) {
            return whatIsHeldUp(heldUp);
        }
        return partial != null && still == subscriptions.size() && slots.tasks.isEmpty() && isShutOut()
                ? new QueueCondition(Kind.BLOCKED, partial.partition(), partial.cause())
                : partial;
    }

    private boolean mayHaveMessages(QueueSubscription<M> subscription) {
        ChannelState<M> channel = subscription.channel();
        return subscription.phase() == Phase.RESTING
                || subscription.awaitsAnswer()
                || (channel != null && (channel.oldest != null || now < Times.after(channel.progressAt, PATIENCE)));
    }

    /** A copy that has no place is an outage even by itself, since every later failure will meet the same. */
    private QueueCondition whatIsHeldUp(List<InFlightDelivery<M>> heldUp) {
        InFlightDelivery<M> first = heldUp.stream()
                .filter(each -> each.publishFailures > 0)
                .findFirst()
                .orElse(heldUp.get(0));
        String others = heldUp.size() == 1 ? " " : " (one of " + heldUp.size() + " that are held up) ";
        boolean fills = heldUp.size() >= policy.prefetch() * subscriptions.size() || policy.isStream();
        Kind kind = fills || first.publishFailures > 0 ? Kind.HOLDING : Kind.DEGRADED;
        return new QueueCondition(kind, first.channel.partition, first.message() + others + first.heldUpBy);
    }

    /** Whether a new message would have to wait too. */
    private boolean isShutOut() {
        return planner.hasWork(now)
                || policy.isStream()
                || planner.channels()
                        .allMatch(each -> each.consumer != Consumer.ACTIVE || each.held.size() >= policy.prefetch());
    }

    private @Nullable String whyNoChannel(QueueSubscription<M> subscription) {
        return subscription.phase() == Phase.RESTING && gate.opensAt() <= now
                ? "its messages waited for half of the ack timeout, and are back in the queue until a handler is free"
                : null;
    }

    /** Null unless a message is waiting, in the worker or behind it, and nothing has begun or ended for a while. */
    private @Nullable String whyStill(ChannelState<M> channel) {
        long still = now - channel.progressAt;
        InFlightDelivery<M> oldest = channel.oldest;
        if (still < PATIENCE.toNanos()) {
            return null;
        }
        if (oldest == null) {
            return channel.consumer == Consumer.NONE || channel.consumer == Consumer.STARTING
                    ? "it is waiting for the broker, or for a stream's checkpoint, to subscribe"
                    : null;
        }
        boolean full = channel.held.size() >= policy.prefetch() || channel.runsUpTo == 0 || policy.isStream();
        if (channel.held.stream().anyMatch(each -> each.lacksRoom)) {
            return "its next message is large, and others are using the memory for large messages";
        }
        long running = count(channel, Stage.RUNNING);
        boolean anyReady = count(channel, Stage.READY) + count(channel, Stage.ARRIVING) > 0;
        if (running > 0 || (slots.free() == 0 && anyReady)) {
            boolean othersWait = full || channel.held.size() > running;
            return othersWait && still >= PATIENCE_WITH_HANDLERS.toNanos()
                    ? "its messages have waited for over 30 s for running handlers to end"
                    : null;
        }
        if (anyReady) {
            if (planner.hasWork(now)) {
                return "no thread has started for its next handler";
            }
            // Waiting for a batch to fill, or for the rate limit, is what the options ask for.
            return channel.held.stream().anyMatch(each -> each.caution.isSuspect() || each.caution == Caution.UNKNOWN)
                    ? "messages that may have crashed a worker are tried one at a time"
                    : null;
        }
        if (!full && count(channel, Stage.BEHIND_KEY) == 0) {
            return null;
        }
        return switch (oldest.stage) {
            case BEHIND_KEY -> "its messages wait for handlers that began before the last reconnect";
            case DELAYED -> "its messages wait until a retry that waits in the worker is due";
            default -> "its messages wait until a retry, dead letter, reply or offset has been stored";
        };
    }

    private static long count(ChannelState<?> channel, Stage stage) {
        return channel.held.stream().filter(each -> each.stage == stage).count();
    }
}
