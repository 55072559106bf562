package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.CrashPolicy;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the messages that kill workers. A delivery that keeps coming back is looked up in the queue's crash notes, and
 * {@link CrashPolicy} says with what {@link Caution} it is tried. This class holds such deliveries back until the notes have
 * been read, and lets the suspects among them run one at a time.
 */
final class CrashWatch<M> {
    /** Long enough for an ack to reach its queue before the next try can kill the process. */
    private static final Duration QUIET = Duration.ofMillis(50);

    /** For the other partitions' deliveries to arrive. It varies, so that no one queue of a process is always first. */
    private static final Duration GATHERING = Duration.ofMillis(500);

    private final CrashPolicy policy;
    private final boolean watches;
    private final EngineEffects<M> effects;
    private final HandlerSlots<M> slots;
    private final DoubleSupplier chance;

    private List<InFlightDelivery<M>> unasked = new ArrayList<>();
    private List<InFlightDelivery<M>> asked = new ArrayList<>();

    /**
     * The {@link Caution#BLIND} deliveries, beginning with the partition that is nearest to the limit. They are finished
     * strictly in this order, so a killer ends up first.
     */
    private final TreeSet<InFlightDelivery<M>> line =
            new TreeSet<>(Comparator.<InFlightDelivery<M>>comparingInt(each -> -each.channel.returnsOfFirst)
                    .thenComparingInt(each -> each.channel.partition)
                    .thenComparingLong(each -> each.tag));

    /** Those behind the one that was blamed have come back as often, so no other is blamed until a channel is lost. */
    private boolean hasBlamed;

    /** A crash between a renewal or a killer's dead letter and its ack would double the message, so suspects wait for these. */
    final Set<InFlightDelivery<M>> copying = new HashSet<>();

    /** No suspect begins before this time. */
    long quietAt;

    CrashWatch(ConsumePolicy queue, EngineEffects<M> effects, HandlerSlots<M> slots, DoubleSupplier chance) {
        this.policy = new CrashPolicy(
                queue.limit(), QueueTypes.isQuorum(queue.settle().queue()));
        this.watches = queue.takesCopies();
        this.effects = effects;
        this.slots = slots;
        this.chance = chance;
    }

    void arrived(InFlightDelivery<M> delivery) {
        if (!watches) {
            delivery.caution = Caution.NONE;
        } else if (delivery.caution == Caution.UNKNOWN || policy.watches(delivery.unexplainedReturns())) {
            delivery.caution = Caution.UNKNOWN;
            unasked.add(delivery);
            askIfIdle();
        }
    }

    /** A read covers only the deliveries that came before it, since a later one may be from a later crash. */
    private void askIfIdle() {
        if (asked.isEmpty() && !unasked.isEmpty()) {
            asked = unasked;
            unasked = new ArrayList<>();
            effects.readNotes();
        }
    }

    /** {@code notes} is null if notes cannot be kept. */
    void notesRead(@Nullable Map<String, CrashTally> notes, long now) {
        List<InFlightDelivery<M>> answered = asked;
        asked = List.of();
        for (InFlightDelivery<M> delivery : answered) {
            if (delivery.stage == Stage.GONE) {
                continue;
            }
            if (notes != null) {
                delivery.tally = notes.getOrDefault(effects.identify(delivery), CrashTally.NONE);
                delivery.caution = policy.withNotes(delivery.tally, delivery.returns);
            } else if (policy.withoutNotes(delivery.unexplainedReturns()) == Caution.BLIND) {
                delivery.caution = Caution.BLIND;
                line.add(delivery);
                quietAt = Math.max(quietAt, now + (long) (GATHERING.toNanos() * (1 + 2 * chance.getAsDouble())));
            } else {
                delivery.caution = Caution.NONE;
            }
        }
        askIfIdle();
    }

    /** With no notes a copy would clear a killer's record, so it is the last resort of those that are not first in line. */
    boolean needsItsCount(InFlightDelivery<M> delivery) {
        return delivery.caution == Caution.BLIND
                && (isFirstInLine(delivery) || !policy.blamesFirstInLine(delivery.returns));
    }

    private boolean isFirstInLine(InFlightDelivery<M> delivery) {
        return !line.isEmpty() && line.first() == delivery;
    }

    /** The first in line, if this delivery has to wait for that one. */
    @Nullable
    InFlightDelivery<M> aheadOf(InFlightDelivery<M> delivery) {
        boolean waits = !line.isEmpty()
                && line.first() != delivery
                && (delivery.caution == Caution.BLIND || !waitsForOthers(line.first(), delivery));
        return waits ? line.first() : null;
    }

    /** Whether a thread may begin on the delivery, as far as crashes go. */
    boolean allows(InFlightDelivery<M> delivery, long now) {
        if (!delivery.caution.isSuspect()) {
            // Were this one to kill, the first in line would be blamed without having had its try.
            return delivery.caution != Caution.UNKNOWN && aheadOf(delivery) == null;
        }
        // A suspect that has outlived its channel may never end, so it holds up no other.
        return copying.isEmpty()
                && now >= quietAt
                && (delivery.caution != Caution.BLIND || (isFirstInLine(delivery) && asked.isEmpty()))
                && slots.tasks.stream()
                        .noneMatch(task -> task.caution().isSuspect() && task.deliveries.get(0).stage != Stage.GONE);
    }

    /** Whether the first in line cannot be tried now, so that it is no use holding the other one back. */
    private static boolean waitsForOthers(InFlightDelivery<?> first, InFlightDelivery<?> other) {
        return switch (first.stage) {
            case ARRIVING -> first.channel == other.channel && other.tag < first.tag;
            case READY, RUNNING, SETTLING -> false;
            default -> true;
        };
    }

    /** A thread is about to begin on a suspect. With no notes, this is when the first in line is blamed. */
    void judge(InFlightDelivery<M> delivery) {
        if (delivery.caution == Caution.BLIND
                && !hasBlamed
                && policy.blamesFirstInLine(delivery.unexplainedReturns())) {
            delivery.caution = Caution.CONDEMNED;
            hasBlamed = true;
        }
    }

    /**
     * The process has outlived the task, so its note is taken back, unless its connection has died.
     *
     * @param outcomes null if the task gave none
     */
    void ended(HandlerTask<M> task, @Nullable List<AttemptOutcome> outcomes) {
        if (task.caution() == Caution.NONE) {
            return;
        }
        for (int i = 0; outcomes != null && i < task.size(); i++) {
            InFlightDelivery<M> delivery = task.deliveries.get(i);
            AttemptOutcome.Failure failure = outcomes.get(i).failure();
            if (delivery.caution.isNoted()) {
                // After a failure it may be a later attempt that kills, but it takes another crash to show that.
                boolean cleared = failure == null || failure.kind() == FailureKind.POSTPONED;
                delivery.tally = new CrashTally(cleared ? 0 : delivery.tally.crashes(), false);
                delivery.caution = cleared ? Caution.NOTED : delivery.caution;
            }
        }
        List<InFlightDelivery<M>> alive =
                task.noted().stream().filter(each -> each.stage != Stage.GONE).toList();
        if (!alive.isEmpty()) {
            effects.writeNote(alive);
        }
    }

    void copyEnded(InFlightDelivery<M> delivery, long now) {
        if (!copying.isEmpty() && copying.remove(delivery)) {
            quietAt = Math.max(quietAt, Times.after(now, QUIET));
        }
    }

    void settled(InFlightDelivery<M> delivery, boolean renewed, long now) {
        if (!line.isEmpty() && line.remove(delivery)) {
            quietAt = Math.max(quietAt, Times.after(now, QUIET));
        }
        if (!renewed && delivery.tally.crashes() > 0) {
            delivery.tally = CrashTally.NONE;
            effects.writeNote(List.of(delivery));
        }
    }

    void channelEnded(ChannelState<M> channel, boolean handedBack) {
        line.removeIf(each -> each.channel == channel);
        copying.removeIf(each -> each.channel == channel);
        hasBlamed &= handedBack;
    }

    /** After an Error, once every channel has ended: awaits no answer that may have been lost. */
    void reset() {
        asked = List.of();
        unasked.clear();
    }
}
