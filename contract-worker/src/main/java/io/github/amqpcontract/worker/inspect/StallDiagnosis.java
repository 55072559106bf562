package io.github.amqpcontract.worker.inspect;

import io.github.amqpcontract.worker.dispatch.EngineSnapshot;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot.Channel;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot.Held;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot.Partition;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.inspect.QueueCondition.Kind;
import io.github.amqpcontract.worker.settle.Caution;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says why a queue is not being worked through.
 *
 * @param threadRefusal why the executor refused the latest thread, if it did
 * @param threadIsLate whether a task that can begin has waited for its thread for a while. It may have only just fallen due
 */
public record StallDiagnosis<M>(
        EngineSnapshot<M> engine, @Nullable String threadRefusal, boolean threadIsLate) {
    /** Shorter waits are part of ordinary work. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** The same, while handlers are running that may be about to end. */
    private static final Duration PATIENCE_WITH_HANDLERS = Duration.ofSeconds(30);

    /** Null while all is well. */
    public @Nullable QueueCondition condition() {
        List<Partition<M>> partitions = engine.partitions();
        QueueCondition partial = null;
        int still = 0;
        for (int i = 0; i < partitions.size(); i++) {
            Partition<M> partition = partitions.get(i);
            if (partition.outage() != null) {
                return new QueueCondition(Kind.NOT_CONSUMING, i, partition.outage());
            }
            String cause = partition.channel() == null ? whyNoChannel(partition) : whyStill(partition.channel());
            still += cause != null && partition.channel() != null ? 1 : 0;
            partial = partial == null && cause != null ? new QueueCondition(Kind.DEGRADED, i, cause) : partial;
        }
        if (engine.abandoned() >= engine.policy().maxAbandoned()) {
            return new QueueCondition(
                    Kind.BLOCKED, -1, engine.abandoned() + " handlers that timed out are still running");
        }
        // With no message to try, an open breaker holds nothing back, and could not find out that the outage is over.
        if (engine.breakerOutage() != null && partitions.stream().anyMatch(this::mayHaveMessages)) {
            return new QueueCondition(Kind.HOLDING, -1, engine.breakerOutage());
        }
        if (threadRefusal != null && awaitsThread()) {
            return new QueueCondition(Kind.HOLDING, -1, "the executor refuses handlers: " + threadRefusal);
        }
        QueueCondition heldUp = whatIsHeldUp();
        if (heldUp != null) {
            return heldUp;
        }
        return partial != null && still == partitions.size() && engine.running().isEmpty() && isShutOut()
                ? new QueueCondition(Kind.BLOCKED, partial.partition(), partial.cause())
                : partial;
    }

    private boolean awaitsThread() {
        return engine.nextStart() <= engine.now();
    }

    private boolean mayHaveMessages(Partition<M> partition) {
        Channel<M> channel = partition.channel();
        return partition.resting()
                || partition.changing()
                || (channel != null && (!channel.held().isEmpty() || stillFor(channel) < PATIENCE.toNanos()));
    }

    private long stillFor(Channel<M> channel) {
        return engine.now() - channel.progressAt();
    }

    /** A copy that has no place is an outage even by itself, since every later failure will meet the same. */
    private @Nullable QueueCondition whatIsHeldUp() {
        Held<M> named = null;
        int partition = 0;
        int count = 0;
        for (int i = 0; i < engine.partitions().size(); i++) {
            Channel<M> channel = engine.partitions().get(i).channel();
            for (Held<M> each : channel == null ? List.<Held<M>>of() : channel.held()) {
                count += each.heldUpBy() == null ? 0 : 1;
                if (each.heldUpBy() != null && (named == null || (each.copyRefused() && !named.copyRefused()))) {
                    named = each;
                    partition = i;
                }
            }
        }
        if (named == null) {
            return null;
        }
        String others = count == 1 ? " " : " (one of " + count + " that are held up) ";
        boolean fills =
                count >= engine.policy().prefetch() * engine.partitions().size()
                        || engine.policy().isStream();
        Kind kind = fills || named.copyRefused() ? Kind.HOLDING : Kind.DEGRADED;
        return new QueueCondition(kind, partition, named.message() + others + named.heldUpBy());
    }

    /** Whether a new message would have to wait too. */
    private boolean isShutOut() {
        return awaitsThread()
                || engine.partitions().stream()
                        .map(Partition::channel)
                        .allMatch(channel -> channel == null || !channel.subscribed() || isFull(channel));
    }

    private boolean isFull(Channel<M> channel) {
        return channel.held().size() >= engine.policy().prefetch()
                || engine.policy().isStream();
    }

    private @Nullable String whyNoChannel(Partition<M> partition) {
        return partition.resting() && engine.gateOpensAt() <= engine.now()
                ? "its messages waited for half of the ack timeout, and are back in the queue until a handler is free"
                : null;
    }

    /** Null unless a message is waiting, in the worker or behind it, and nothing has begun or ended for a while. */
    private @Nullable String whyStill(Channel<M> channel) {
        long still = stillFor(channel);
        if (still < PATIENCE.toNanos()) {
            return null;
        }
        if (channel.held().isEmpty()) {
            return !channel.subscribed()
                    ? "it is waiting for the broker, or for a stream's checkpoint, to subscribe"
                    : null;
        }
        boolean full = isFull(channel) || channel.runsUpTo() == 0;
        if (channel.held().stream().anyMatch(Held::lacksRoom)) {
            return "its next message is large, and others are using the memory for large messages";
        }
        long running = count(channel, Stage.RUNNING);
        boolean anyReady = count(channel, Stage.READY) + count(channel, Stage.ARRIVING) > 0;
        if (running > 0 || (engine.freeSlots() == 0 && anyReady)) {
            boolean othersWait = full || channel.held().size() > running;
            return othersWait && still >= PATIENCE_WITH_HANDLERS.toNanos()
                    ? "its messages have waited for over 30 s for running handlers to end"
                    : null;
        }
        if (anyReady) {
            if (awaitsThread()) {
                return threadIsLate ? "no thread has started for its next handler" : null;
            }
            // Waiting for a batch to fill, or for the rate limit, is what the options ask for.
            return channel.held().stream()
                            .anyMatch(each -> each.caution().isSuspect() || each.caution() == Caution.UNKNOWN)
                    ? "messages that may have crashed a worker are tried one at a time"
                    : null;
        }
        if (!full && count(channel, Stage.BEHIND_KEY) == 0) {
            return null;
        }
        return switch (channel.held().get(0).stage()) {
            case BEHIND_KEY -> "its messages wait for handlers that began before the last reconnect";
            case DELAYED -> "its messages wait until a retry that waits in the worker is due";
            default -> "its messages wait until a retry, dead letter, reply or offset has been stored";
        };
    }

    private static long count(Channel<?> channel, Stage stage) {
        return channel.held().stream().filter(each -> each.stage() == stage).count();
    }
}
