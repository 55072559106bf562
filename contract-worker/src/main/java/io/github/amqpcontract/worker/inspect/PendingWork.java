package io.github.amqpcontract.worker.inspect;

import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot.Channel;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot.Held;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an engine had to do at one moment, told apart from what waits for a time that had not come. Only tests ask for it.
 *
 * @param <M> the message
 */
public final class PendingWork<M> {
    /** A deadlock postpones a message by chance, and a test should not depend on that. These take under a second in all. */
    private static final int QUICK_TRIES = 3;

    /** {@code hasRoom} is whether the engine would take another delivery on it. */
    public record Open(ChannelEffects channel, int held, boolean hasRoom, long lastTag) {}

    private final List<String> outstanding = new ArrayList<>();
    private final List<Open> channels = new ArrayList<>();
    private final List<M> ready = new ArrayList<>();
    private final long now;
    private long nextDue = Long.MAX_VALUE;
    private int paced;

    public PendingWork(EngineSnapshot<M> engine) {
        this.now = engine.now();
        engine.running().forEach(message -> outstanding.add("a handler is running for " + message));
        if (engine.abandoned() > 0) {
            outstanding.add(engine.abandoned() + " handler(s) that were interrupted are still running");
        }
        for (Partition<M> partition : engine.partitions()) {
            Channel<M> channel = partition.channel();
            if (partition.resting()) {
                dueAt(engine.gateOpensAt(), "it is about to subscribe again");
            } else if (partition.changing()) {
                String outage = partition.outage();
                outstanding.add(outage == null ? "its subscription is changing" : "it is not subscribed: " + outage);
            } else if (channel != null) {
                int held = channel.held().size();
                boolean hasRoom =
                        partition.consuming() && held < engine.policy().prefetch();
                channels.add(new Open(channel.effects(), held, hasRoom, channel.lastTag()));
                add(channel);
            }
        }
        if (!ready.isEmpty()) {
            long start = engine.nextStart();
            dueAt(start == Long.MAX_VALUE ? now : start, ready.size() + " message(s) wait for a handler");
            paced += engine.breakerOutage() == null ? ready.size() : 0;
        }
    }

    private void add(Channel<M> channel) {
        if (channel.owesAcks()) {
            outstanding.add("acks are about to be sent");
        }
        for (Held<M> delivery : channel.held()) {
            M message = delivery.message();
            if (delivery.tag() > channel.runsUpTo()) {
                continue;
            }
            switch (delivery.stage()) {
                case READY -> ready.add(message);
                case DELAYED -> {
                    dueAt(delivery.wakeAt(), message + " is due for another try");
                    paced += delivery.heldUpBy() != null && delivery.postponements() <= QUICK_TRIES ? 1 : 0;
                }
                case SETTLING, COPY_DELAYED ->
                    outstanding.add("the retry, dead letter, reply or offset of " + message + " is not placed yet");
                case ARRIVING, DOUBTED -> outstanding.add(message + " is not decided on yet");
                // The task, or the delivery that has the key's turn, answers for these.
                case RUNNING, BEHIND_KEY, GONE -> {}
            }
        }
    }

    private void dueAt(long time, String onceDue) {
        if (time <= now) {
            outstanding.add(onceDue);
        } else {
            nextDue = Math.min(nextDue, time);
        }
    }

    /** A line for each thing that is under way or due. */
    public List<String> outstanding() {
        return List.copyOf(outstanding);
    }

    /** How long it is until a waiting delivery's time comes. Null if none waits for a time. */
    public @Nullable Duration nextDue() {
        return nextDue == Long.MAX_VALUE ? null : Duration.ofNanos(nextDue - now);
    }

    /** How many messages wait only for their batch to fill, for the rate limit, or for one of their quick tries. */
    public int paced() {
        return paced;
    }

    public List<Open> channels() {
        return List.copyOf(channels);
    }
}
