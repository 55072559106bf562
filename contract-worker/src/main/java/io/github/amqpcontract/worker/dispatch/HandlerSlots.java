package io.github.amqpcontract.worker.dispatch;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** The tasks that are running for one queue. They outlive channels, so the concurrency holds across a reconnect. */
final class HandlerSlots<M> {
    private final int concurrency;
    private final int maxAbandoned;
    final Set<HandlerTask<M>> tasks = new LinkedHashSet<>();

    /** The handlers that were interrupted and are still running. They have given up their slots. */
    int abandoned;

    HandlerSlots(int concurrency, int maxAbandoned) {
        this.concurrency = concurrency;
        this.maxAbandoned = maxAbandoned;
    }

    int free() {
        return abandoned >= maxAbandoned ? 0 : concurrency - tasks.size();
    }

    Set<InFlightDelivery<M>> running() {
        return tasks.stream().flatMap(task -> task.deliveries.stream()).collect(Collectors.toSet());
    }
}
