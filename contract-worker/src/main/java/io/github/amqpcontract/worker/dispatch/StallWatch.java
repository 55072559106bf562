package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.QueueCondition.Kind;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Notices when a queue has a channel and gets nowhere with it, and says why. */
final class StallWatch<M> {
    /** Shorter waits are part of ordinary work. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ConsumePolicy policy;
    private final EngineEffects<M> effects;
    private final EngineTimer timer;
    private final HandlerSlots<M> slots;
    private final WorkingMemory memory;
    private final StartGate gate;

    private long stalledAt = Long.MAX_VALUE;
    private long idleAt = Long.MAX_VALUE;
    private @Nullable String reported;
    private @Nullable String breakerOutage;

    StallWatch(
            ConsumePolicy policy,
            EngineEffects<M> effects,
            EngineTimer timer,
            HandlerSlots<M> slots,
            WorkingMemory memory,
            StartGate gate) {
        this.gate = gate;
        this.policy = policy;
        this.effects = effects;
        this.timer = timer;
        this.slots = slots;
        this.memory = memory;
    }

    void look(@Nullable ChannelState<M> channel, boolean waitsOnPurpose, boolean resting, long now) {
        String cause = channel == null || channel.running > 0 || waitsOnPurpose || channel.takeover.isWaiting()
                ? null
                : cause(channel);
        stalledAt = cause == null ? Long.MAX_VALUE : Math.min(stalledAt, EngineTimer.after(now, PATIENCE));
        String toReport = timer.hasReached(stalledAt, now) ? cause : null;
        // With no message to try, an open breaker holds nothing back, and could not find out that the outage is over.
        boolean idle = gate.outage() != null && !resting && channel != null && channel.held.isEmpty();
        idleAt = idle ? Math.min(idleAt, EngineTimer.after(now, PATIENCE)) : Long.MAX_VALUE;
        String outage = timer.hasReached(idleAt, now) ? null : gate.outage();
        if (!Objects.equals(reported, toReport) || !Objects.equals(breakerOutage, outage)) {
            breakerOutage = outage;
            reported = toReport;
            effects.conditionChanged();
        }
    }

    private @Nullable String cause(ChannelState<M> channel) {
        if (channel.held.isEmpty()) {
            return channel.awaitsAnswer && !channel.window.isConsuming()
                    ? "it is waiting for the broker, or for a stream's checkpoint, to subscribe"
                    : null;
        }
        if (slots.isStarting()) {
            return "no thread has started for its next handler";
        }
        if (memory.isWaiting()) {
            return "its next message is large, and others are using the memory for large messages";
        }
        if (!channel.window.isFull() && !policy.isStream()) {
            return null;
        }
        if (!slots.tasks().isEmpty()) {
            return "its messages wait for handlers that began before the last reconnect";
        }
        return channel.settling > 0
                ? "it can take no more until a retry, dead letter, reply or offset has been stored"
                : "it can take no more until a retry that waits in the worker is due";
    }

    @Nullable
    QueueCondition condition(@Nullable ChannelState<M> channel) {
        if (slots.isAtAbandonedBound()) {
            return new QueueCondition(Kind.BLOCKED, slots.abandoned() + " handlers that timed out are still running");
        }
        if (breakerOutage != null && gate.outage() != null) {
            return new QueueCondition(Kind.HOLDING, breakerOutage);
        }
        if (channel != null && channel.heldByOutage > 0) {
            return new QueueCondition(Kind.HOLDING, channel.outage);
        }
        if (channel != null && !channel.held.isEmpty() && slots.refusal() != null) {
            return new QueueCondition(Kind.HOLDING, "the executor refuses handlers: " + slots.refusal());
        }
        return reported == null ? null : new QueueCondition(Kind.BLOCKED, reported);
    }
}
