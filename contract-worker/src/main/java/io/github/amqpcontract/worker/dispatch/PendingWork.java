package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.QueueSubscription.Phase;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Wish;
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
    /** {@code hasRoom} is whether the engine would take another delivery on it. */
    public record Open(ChannelEffects channel, int held, boolean hasRoom, long lastTag) {}

    private final List<String> outstanding = new ArrayList<>();
    private final List<Open> channels = new ArrayList<>();
    private final List<M> ready = new ArrayList<>();
    private final long now;
    private long nextDue = Times.NEVER;
    private boolean paced;

    PendingWork(
            ConsumePolicy policy,
            List<QueueSubscription<M>> subscriptions,
            HandlerSlots<M> slots,
            StartGate gate,
            TaskPlanner<M> planner,
            Wish wish,
            long now) {
        this.now = now;
        slots.tasks.forEach(task -> outstanding.add("a handler is running for " + task.message(0)));
        if (slots.abandoned() > 0) {
            outstanding.add(slots.abandoned() + " handler(s) that were interrupted are still running");
        }
        for (QueueSubscription<M> subscription : subscriptions) {
            ChannelState<M> channel = subscription.channel();
            if (subscription.phase() == Phase.RESTING) {
                dueAt(gate.opensAt(), "it is about to subscribe again");
            } else if (isChanging(subscription, wish)) {
                String outage = subscription.outage();
                outstanding.add(outage == null ? "its subscription is changing" : "it is not subscribed: " + outage);
            } else if (channel != null) {
                boolean consumes = subscription.phase() == Phase.CONSUMING;
                int held = channel.held.size();
                channels.add(new Open(channel.effects, held, consumes && held < policy.prefetch(), channel.lastTag));
                add(channel);
            }
        }
        if (!ready.isEmpty()) {
            long start = planner.next(now) != null ? now : planner.wakeAt(Times.NEVER, now);
            dueAt(start == Times.NEVER ? now : start, ready.size() + " message(s) wait for a handler");
            paced = gate.outage() == null;
        }
    }

    private static boolean isChanging(QueueSubscription<?> subscription, Wish wish) {
        ChannelState<?> channel = subscription.channel();
        return subscription.awaitsAnswer()
                || switch (subscription.phase()) {
                    case IDLE -> wish == Wish.CONSUME;
                    case FINISHING -> channel == null || channel.held.isEmpty();
                    case HANDING_BACK -> true;
                    default -> false;
                };
    }

    private void add(ChannelState<M> channel) {
        if (!channel.acks.isEmpty()) {
            outstanding.add("acks are about to be sent");
        }
        for (InFlightDelivery<M> delivery : channel.held) {
            M message = delivery.message();
            if (delivery.tag > channel.runsUpTo) {
                continue;
            }
            switch (delivery.stage) {
                case READY -> ready.add(message);
                case DELAYED -> dueAt(delivery.wakeAt, message + " is due for another try");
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
        return nextDue == Times.NEVER ? null : Duration.ofNanos(nextDue - now);
    }

    /** How many messages wait only for their batch to fill, or for the rate limit. */
    public int paced() {
        return paced ? ready.size() : 0;
    }

    public List<Open> channels() {
        return List.copyOf(channels);
    }
}
