package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;

/** The deliveries of all of a queue's channels that wait for a thread, for their key's turn or for a time. */
final class WaitingDeliveries<M> {
    final ArrayDeque<InFlightDelivery<M>> ready = new ArrayDeque<>();

    /** Each key's deliveries in their order. The first has the turn. */
    private final Map<Object, ArrayDeque<InFlightDelivery<M>>> byKey = new HashMap<>();

    private final PriorityQueue<InFlightDelivery<M>> delayed = new PriorityQueue<>(
            Comparator.<InFlightDelivery<M>>comparingLong(each -> each.wakeAt).thenComparingLong(each -> each.tag));

    /** Settled deliveries that keep their key's turn until the listeners have been told. */
    final Set<InFlightDelivery<M>> unreported = new HashSet<>();

    /** For a delivery whose key is known, or that needs none. */
    void add(InFlightDelivery<M> delivery) {
        if (delivery.key != null) {
            byKey.computeIfAbsent(delivery.key, key -> new ArrayDeque<>(1)).add(delivery);
        }
        if (delivery.key == null || holderOfKey(delivery) == delivery) {
            makeReady(delivery, false);
        } else {
            delivery.channel.move(delivery, Stage.BEHIND_KEY);
        }
    }

    /** For a delivery that has its key's turn. */
    void makeReady(InFlightDelivery<M> delivery, boolean first) {
        delivery.channel.move(delivery, Stage.READY);
        if (first) {
            ready.addFirst(delivery);
        } else {
            ready.addLast(delivery);
        }
    }

    /** The delivery that has the turn of this one's key. */
    InFlightDelivery<M> holderOfKey(InFlightDelivery<M> delivery) {
        return Objects.requireNonNull(byKey.get(delivery.key)).element();
    }

    /** Passes on the delivery's turn, if it has one. */
    void releaseKey(InFlightDelivery<M> delivery) {
        ArrayDeque<InFlightDelivery<M>> line = delivery.key == null ? null : byKey.get(delivery.key);
        if (line != null && line.peek() == delivery) {
            line.remove();
            if (line.isEmpty()) {
                byKey.remove(delivery.key);
            } else {
                makeReady(line.element(), false);
            }
        }
    }

    /** The delivery keeps its key's turn. */
    void delay(InFlightDelivery<M> delivery, Stage stage, long until) {
        delivery.channel.move(delivery, stage);
        delivery.wakeAt = until;
        delayed.add(delivery);
    }

    long nextWake() {
        return delayed.isEmpty() ? Times.NEVER : delayed.element().wakeAt;
    }

    /** Takes out the delivery that is due at {@link #nextWake}. */
    InFlightDelivery<M> wake() {
        return delayed.remove();
    }

    /** Takes the delivery out of its line. It keeps its key's turn. */
    void remove(InFlightDelivery<M> delivery) {
        (switch (delivery.stage) {
                    case ARRIVING -> delivery.channel.arriving;
                    case READY -> ready;
                    default -> delayed;
                })
                .remove(delivery);
    }

    /** Drops an ended channel's deliveries. One whose handler is still running keeps its key's turn until that ends. */
    void drop(ChannelState<M> channel, Set<InFlightDelivery<M>> running) {
        ready.removeIf(each -> each.channel == channel);
        delayed.removeIf(each -> each.channel == channel);
        for (ArrayDeque<InFlightDelivery<M>> line : List.copyOf(byKey.values())) {
            InFlightDelivery<M> holder = line.element();
            line.removeIf(each -> each.channel == channel && each != holder);
            if (holder.channel == channel && !running.contains(holder)) {
                releaseKey(holder);
            }
        }
    }

    /** After an Error, once every channel has ended: frees the keys whose release may have been lost. */
    void keepOnlyKeysOf(Set<InFlightDelivery<M>> running) {
        unreported.clear();
        byKey.values().removeIf(line -> !running.contains(line.peek()));
    }
}
