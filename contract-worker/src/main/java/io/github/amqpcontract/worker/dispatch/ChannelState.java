package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.dispatch.QueueSubscription.Wish;
import io.github.amqpcontract.worker.settle.PendingAcks;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One channel's consumer and deliveries. None of it outlives the channel. */
final class ChannelState<M> {
    /** The states that end in "-ING" await the broker's answer. */
    enum Consumer {
        NONE,
        STARTING,
        ACTIVE,
        COUNTING,
        CANCELLING
    }

    private final EngineEffects<M> shell;
    final ChannelEffects effects;
    final int partition;
    final PendingAcks acks;

    /** The deliveries that are not finished, oldest first. */
    final Set<InFlightDelivery<M>> held = new LinkedHashSet<>();

    /** Those that are {@link Stage#ARRIVING}, or whose keys are being found, in queue order. */
    final ArrayDeque<InFlightDelivery<M>> arriving = new ArrayDeque<>();

    Consumer consumer = Consumer.NONE;
    Wish wish = Wish.CONSUME;

    @Nullable
    InFlightDelivery<M> oldest;

    /** How many are running or settling. */
    int busy;

    long lastTag;
    int returnsOfFirst;

    /** Only deliveries up to this tag may begin. */
    long runsUpTo = Long.MAX_VALUE;

    /** When the latest delivery or subscription came, or the ready messages were last counted. */
    long lastNewsAt;

    /** Whether the latest count showed ready messages, and none has come since. */
    boolean sawReady;

    /** When a delivery last began or was finished, or came to an empty channel. */
    long progressAt;

    long finishedAt;

    /** After a shortage, keys are not looked for before this time. */
    long keysAt;

    ChannelState(EngineEffects<M> shell, int partition, boolean repair, ConsumePolicy policy, long now) {
        this.shell = shell;
        this.effects = shell.openChannel(partition, repair);
        this.partition = partition;
        this.acks = new PendingAcks(policy.prefetch(), policy.consumed().size());
        this.progressAt = now;
    }

    void add(InFlightDelivery<M> delivery, long now) {
        delivery.channel = this;
        delivery.arrivedAt = now;
        held.add(delivery);
        arriving.add(delivery);
        returnsOfFirst = lastTag == 0 ? delivery.returns : returnsOfFirst;
        lastTag = delivery.tag;
        lastNewsAt = now;
        sawReady = false;
        if (oldest == null) {
            oldest = delivery;
            progressAt = now;
        }
    }

    void remove(InFlightDelivery<M> delivery, long now) {
        move(delivery, Stage.GONE);
        held.remove(delivery);
        finishedAt = now;
        progressAt = now;
        if (delivery == oldest) {
            oldest = held.isEmpty() ? null : held.iterator().next();
        }
    }

    /** A delivery that no thread works on any longer gives up its room. */
    void move(InFlightDelivery<M> delivery, Stage stage) {
        if (delivery.stage.isBusy() && !stage.isBusy()) {
            shell.unload(delivery);
        }
        busy += (stage.isBusy() ? 1 : 0) - (delivery.stage.isBusy() ? 1 : 0);
        delivery.stage = stage;
    }

    EngineSnapshot.Channel<M> snapshot() {
        var each = held.stream().map(InFlightDelivery::snapshot).toList();
        boolean active = consumer != Consumer.NONE && consumer != Consumer.STARTING;
        return new EngineSnapshot.Channel<>(effects, each, active, !acks.isEmpty(), lastTag, runsUpTo, progressAt);
    }

    boolean awaitsAnswer() {
        return consumer != Consumer.NONE && consumer != Consumer.ACTIVE;
    }

    /** Each ack brings a new delivery, and the broker counts one that a cancel overtakes. So acks wait for the cancel. */
    boolean hasAcksToSend() {
        return !acks.isEmpty() && consumer != Consumer.CANCELLING;
    }

    void sendAcks() {
        if (!acks.isEmpty()) {
            effects.send(acks.take(oldest == null ? Long.MAX_VALUE : oldest.tag));
        }
    }
}
