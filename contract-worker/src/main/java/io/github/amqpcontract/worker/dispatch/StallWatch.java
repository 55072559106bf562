package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.ChannelState.Consumer;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.dispatch.QueueCondition.Kind;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Phase;
import io.github.amqpcontract.worker.settle.Caution;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out a queue's {@link QueueCondition}: after each change that is known to matter, and each second while it holds anything. */
final class StallWatch<M> {
    private static final Duration TICK = Duration.ofSeconds(1);

    /** Shorter waits are part of ordinary work. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** The same, while handlers are running that may be about to end. */
    private static final Duration PATIENCE_WITH_HANDLERS = Duration.ofSeconds(30);

    private final ConsumePolicy policy;
    private final List<QueueSubscription<M>> subscriptions;
    private final HandlerSlots<M> slots;
    private final StartGate gate;
    private final TaskPlanner<M> planner;

    /** The deliveries that an outage holds up, and why. */
    private final Map<InFlightDelivery<M>, String> heldUp = new LinkedHashMap<>();

    private @Nullable QueueCondition condition;
    private long lookAt = Times.NEVER;
    private long lastHeldAt;

    StallWatch(
            ConsumePolicy policy,
            List<QueueSubscription<M>> subscriptions,
            HandlerSlots<M> slots,
            StartGate gate,
            TaskPlanner<M> planner) {
        this.policy = policy;
        this.subscriptions = subscriptions;
        this.slots = slots;
        this.gate = gate;
        this.planner = planner;
    }

    @Nullable
    QueueCondition condition() {
        return condition;
    }

    long lookAt() {
        return lookAt;
    }

    void lookSoon() {
        lookAt = 0;
    }

    /** {@code why} completes a sentence about the message. */
    void hold(InFlightDelivery<M> delivery, String why) {
        if (!why.equals(heldUp.put(delivery, why))) {
            lookSoon();
        }
    }

    void release(InFlightDelivery<M> delivery) {
        if (!heldUp.isEmpty() && heldUp.remove(delivery) != null) {
            lookSoon();
        }
    }

    /** Follows every event. True if the condition has changed. */
    boolean look(long now) {
        if (now < lookAt && lookAt != Times.NEVER) {
            return false;
        }
        boolean holds = false;
        for (QueueSubscription<M> each : subscriptions) {
            ChannelState<M> channel = each.channel();
            holds |=
                    each.phase() == Phase.RESTING || each.awaitsAnswer() || (channel != null && channel.oldest != null);
        }
        lastHeldAt = holds ? now : lastHeldAt;
        // With no message to try, an open breaker holds nothing back, and could not find out that the outage is over.
        String outage = now < Times.after(lastHeldAt, PATIENCE) ? gate.outage() : null;
        lookAt = holds || outage != null ? Times.after(now, TICK) : Times.NEVER;
        QueueCondition before = condition;
        condition = find(outage, now);
        return !Objects.equals(before, condition);
    }

    private @Nullable QueueCondition find(@Nullable String breakerOutage, long now) {
        QueueCondition partial = null;
        int still = 0;
        int holding = 0;
        for (int partition = 0; partition < subscriptions.size(); partition++) {
            QueueSubscription<M> subscription = subscriptions.get(partition);
            ChannelState<M> channel = subscription.channel();
            String outage = subscription.outage();
            if (outage != null) {
                return new QueueCondition(Kind.NOT_CONSUMING, partition, outage);
            }
            String cause = channel == null ? whyNoChannel(subscription, now) : whyStill(channel, now);
            still += cause != null && channel != null ? 1 : 0;
            holding += channel == null ? 0 : channel.held.size();
            partial = partial == null && cause != null ? new QueueCondition(Kind.DEGRADED, partition, cause) : partial;
        }
        if (slots.isAtAbandonedBound()) {
            return new QueueCondition(
                    Kind.BLOCKED, -1, slots.abandoned() + " handlers that timed out are still running");
        }
        if (breakerOutage != null) {
            return new QueueCondition(Kind.HOLDING, -1, breakerOutage);
        }
        if (holding > 0 && slots.refusal() != null) {
            return new QueueCondition(Kind.HOLDING, -1, "the executor refuses handlers: " + slots.refusal());
        }
        if (!heldUp.isEmpty()) {
            return whatIsHeldUp();
        }
        return partial != null && still == subscriptions.size() && (slots.tasks.isEmpty() && isShutOut())
                ? new QueueCondition(Kind.BLOCKED, partial.partition(), partial.cause())
                : partial;
    }

    /** A copy that has no place is an outage even by itself, since every later failure will meet the same. */
    private QueueCondition whatIsHeldUp() {
        var unplaced = heldUp.entrySet().stream()
                .filter(each -> each.getKey().publishFailures > 0)
                .findFirst();
        var first = unplaced.orElse(heldUp.entrySet().iterator().next());
        String others = heldUp.size() == 1 ? "" : " (one of " + heldUp.size() + " that are held up)";
        boolean outage =
                unplaced.isPresent() || heldUp.size() >= policy.prefetch() * subscriptions.size() || policy.isStream();
        return new QueueCondition(
                outage ? Kind.HOLDING : Kind.DEGRADED,
                first.getKey().channel.partition,
                first.getKey().message() + others + " " + first.getValue());
    }

    /** Whether a new message would have to wait too. */
    private boolean isShutOut() {
        return slots.isStarting()
                || policy.isStream()
                || subscriptions.stream()
                        .map(QueueSubscription::channel)
                        .allMatch(channel -> channel == null
                                || channel.consumer != Consumer.ACTIVE
                                || channel.held.size() >= policy.prefetch());
    }

    private @Nullable String whyNoChannel(QueueSubscription<M> subscription, long now) {
        return subscription.phase() == Phase.RESTING && gate.opensAt() <= now
                ? "its messages waited for half of the ack timeout, and are back in the queue until a handler is free"
                : null;
    }

    /** Null unless a message is waiting, in the worker or behind it, and nothing has begun or ended for a while. */
    private @Nullable String whyStill(ChannelState<M> channel, long now) {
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
        if (channel.held.stream().anyMatch(planner::lacksRoom)) {
            return "its next message is large, and others are using the memory for large messages";
        }
        if (channel.running > 0 || (!slots.hasFreeSlot() && has(channel, Stage.READY, Stage.ARRIVING))) {
            boolean othersWait = full || channel.held.size() > channel.running;
            return othersWait && still >= PATIENCE_WITH_HANDLERS.toNanos()
                    ? "its messages have waited for over 30 s for running handlers to end"
                    : null;
        }
        if (has(channel, Stage.READY, Stage.ARRIVING)) {
            if (slots.isStarting()) {
                return "no thread has started for its next handler";
            }
            // Waiting for a batch to fill, or for the rate limit, is what the options ask for.
            return channel.held.stream().anyMatch(each -> each.caution.isSuspect() || each.caution == Caution.UNKNOWN)
                    ? "messages that may have crashed a worker are tried one at a time"
                    : null;
        }
        if (!full && !has(channel, Stage.BEHIND_KEY, Stage.BEHIND_KEY)) {
            return null;
        }
        return switch (oldest.stage) {
            case BEHIND_KEY -> "its messages wait for handlers that began before the last reconnect";
            case DELAYED -> "its messages wait until a retry that waits in the worker is due";
            default -> "its messages wait until a retry, dead letter, reply or offset has been stored";
        };
    }

    private static boolean has(ChannelState<?> channel, Stage one, Stage other) {
        return channel.held.stream().anyMatch(each -> each.stage == one || each.stage == other);
    }
}
