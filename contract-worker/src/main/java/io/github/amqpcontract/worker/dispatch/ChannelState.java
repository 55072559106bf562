package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.PendingAcks;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One channel's consumer and deliveries. None of it outlives the channel. */
final class ChannelState<M> {
    final ChannelEffects effects;
    final WaitingDeliveries<M> waiting = new WaitingDeliveries<>();
    final ReturnedDeliveries<M> returned = new ReturnedDeliveries<>();
    final ConsumerWindow<M> window;
    final TakeoverCheck takeover;
    final PendingAcks acks = new PendingAcks();

    /** The deliveries that are not finished, oldest first. */
    final Set<InFlightDelivery<M>> held = new LinkedHashSet<>();

    /** Those that wait for a time. */
    final PriorityQueue<InFlightDelivery<M>> delayed = new PriorityQueue<>(
            Comparator.<InFlightDelivery<M>>comparingLong(each -> each.wakeAt).thenComparingLong(each -> each.tag));

    /** Those whose copy or reply is to be published once there is memory for it. */
    final ArrayDeque<InFlightDelivery<M>> toPublish = new ArrayDeque<>();

    boolean awaitsAnswer = true;
    boolean hasFinishedAny;

    /** Whether an earlier channel may have left the returned messages out of order. */
    boolean sortsReturned;

    /** Whether handlers from earlier channels have been given their keys' turns on this one. */
    boolean holdsEarlierKeys;

    int running;
    int settling;
    int renewing;
    int heldByOutage;
    String outage = "";
    long subscribedAt;
    long lastActivity;
    long lastTag;

    /** When the returned messages that are being collected should all have arrived. */
    long returnedAllBy;

    /** When a burst of returned messages should all have arrived, and the latest acks have reached the broker. */
    long quietAt;

    /** The delivery whose key could not be found, and will be looked for again. */
    @Nullable
    InFlightDelivery<M> awaitsKey;

    ChannelState(ConsumePolicy policy, EngineTimer timer, ChannelEffects effects) {
        this.window = new ConsumerWindow<>(policy, timer, this);
        this.takeover = new TakeoverCheck(timer);
        this.effects = effects;
    }

    void add(InFlightDelivery<M> delivery, long now) {
        delivery.channel = this;
        delivery.arrivedAt = now;
        held.add(delivery);
        window.delivered(delivery);
        takeover.delivered();
        lastTag = delivery.tag;
        lastActivity = now;
    }

    void remove(InFlightDelivery<M> delivery, long now) {
        moveTo(delivery, InFlightDelivery.Stage.GONE);
        held.remove(delivery);
        window.finished(delivery);
        hasFinishedAny = true;
        lastActivity = now;
    }

    void moveTo(InFlightDelivery<M> delivery, InFlightDelivery.Stage stage) {
        count(delivery.stage, -1);
        count(stage, 1);
        delivery.stage = stage;
    }

    private void count(InFlightDelivery.Stage stage, int change) {
        running += stage == InFlightDelivery.Stage.RUNNING ? change : 0;
        settling += stage == InFlightDelivery.Stage.SETTLING ? change : 0;
    }

    /** Each ack brings a new delivery, and the broker counts one that a cancel overtakes. So acks wait for the cancel. */
    boolean hasAcksToSend() {
        return !acks.isEmpty() && !window.isCancelling();
    }

    void sendAcks() {
        if (!acks.isEmpty()) {
            effects.send(
                    acks.take(held.isEmpty() ? Long.MAX_VALUE : held.iterator().next().tag));
        }
    }
}
