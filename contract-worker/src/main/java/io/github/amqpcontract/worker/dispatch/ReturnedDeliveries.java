package io.github.amqpcontract.worker.dispatch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Puts an ordered quorum queue's returned messages back in order, after we lost a channel that held only one of them. The queue hands out returned messages first, in the order
 * in which they came back. So one that went back without the others stands behind them, and shows that by its higher count.
 * They are collected until all are here, and then sorted by their counts.
 */
final class ReturnedDeliveries<M> {
    private final List<InFlightDelivery<M>> collected = new ArrayList<>();

    boolean isEmpty() {
        return collected.isEmpty();
    }

    void add(InFlightDelivery<M> delivery) {
        collected.add(delivery);
    }

    void passOn(WaitingDeliveries<M> waiting) {
        if (!collected.isEmpty()) {
            collected.sort(Comparator.<InFlightDelivery<M>>comparingInt(each -> each.returns)
                    .reversed());
            collected.forEach(waiting::addWithoutKey);
            collected.clear();
        }
    }
}
