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
    /** The delivery that has a key's turn, and those behind it. */
    private static final class Turn<M> {
        InFlightDelivery<M> holder;
        final ArrayDeque<InFlightDelivery<M>> behind = new ArrayDeque<>(1);

        Turn(InFlightDelivery<M> holder) {
            this.holder = holder;
        }
    }

    final ArrayDeque<InFlightDelivery<M>> ready = new ArrayDeque<>();
    private final Map<Object, Turn<M>> turns = new HashMap<>();
    private final PriorityQueue<InFlightDelivery<M>> delayed = new PriorityQueue<>(
            Comparator.<InFlightDelivery<M>>comparingLong(each -> each.wakeAt).thenComparingLong(each -> each.tag));

    /** Settled deliveries that keep their key's turn until the listeners have been told. */
    private final Set<InFlightDelivery<M>> unreported = new HashSet<>();

    /** For a delivery whose key is known, or that needs none. */
    void add(InFlightDelivery<M> delivery) {
        Turn<M> turn = delivery.key == null ? null : turns.computeIfAbsent(delivery.key, key -> new Turn<>(delivery));
        if (turn == null || turn.holder == delivery) {
            makeReady(delivery, false);
        } else {
            delivery.channel.move(delivery, Stage.BEHIND_KEY);
            turn.behind.add(delivery);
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

    /** The delivery that this one is {@link Stage#BEHIND_KEY behind}. */
    InFlightDelivery<M> holderOfKey(InFlightDelivery<M> delivery) {
        return Objects.requireNonNull(turns.get(delivery.key)).holder;
    }

    /** Passes on the delivery's turn, if it has one. */
    void releaseKey(InFlightDelivery<M> delivery) {
        Turn<M> turn = delivery.key == null ? null : turns.get(delivery.key);
        if (turn == null || turn.holder != delivery) {
            return;
        }
        InFlightDelivery<M> next = turn.behind.poll();
        if (next == null) {
            turns.remove(delivery.key);
        } else {
            turn.holder = next;
            makeReady(next, false);
        }
    }

    void awaitReport(InFlightDelivery<M> delivery) {
        unreported.add(delivery);
    }

    boolean awaitsReports() {
        return !unreported.isEmpty();
    }

    /** Gives whether a key was waiting for that. */
    boolean reported(InFlightDelivery<M> delivery) {
        boolean awaited = unreported.remove(delivery);
        if (awaited) {
            releaseKey(delivery);
        }
        return awaited;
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
        for (Turn<M> turn : List.copyOf(turns.values())) {
            turn.behind.removeIf(each -> each.channel == channel);
            if (turn.holder.channel == channel && !running.contains(turn.holder)) {
                releaseKey(turn.holder);
            }
        }
    }

    /** After an Error, once every channel has ended: frees the keys whose release may have been lost. */
    void keepOnlyKeysOf(Set<InFlightDelivery<M>> running) {
        unreported.clear();
        turns.values().removeIf(turn -> !running.contains(turn.holder));
    }
}
