package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.micrometer.tags.OutcomeNames;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Settlement;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Times a worker's handlers, and counts its attempts as they are settled, which includes those that no handler saw. */
public final class DeliveryMeters implements Middleware<Object> {
    private static final List<String> FAILURE_KINDS =
            List.of("rejected", "exhausted", "defect", "invalid", "unmatched");

    private final BoundRegistries registries;
    private final PartNames names;
    private final Map<String, AtomicInteger> active = new ConcurrentHashMap<>();
    private final AtomicBoolean started = new AtomicBoolean();

    public DeliveryMeters(BoundRegistries registries, PartNames names) {
        this.registries = registries;
        this.names = names;
    }

    /** Prometheus sees no increase in a series that begins at 1, and so would miss a queue's first dead letter. */
    public void startAtZero() {
        if (started.getAndSet(true)) {
            return;
        }
        for (Queue queue : names.consumedQueues()) {
            activeOn(queue.name());
            Settlement.Action last = queue.dropsPoison() ? Settlement.Action.DROPPED : Settlement.Action.DEAD_LETTERED;
            registries.always(registry -> {
                deliveries(registry, queue, Settlement.Action.HANDLED, OutcomeNames.NO_FAILURE);
                deliveries(registry, queue, Settlement.Action.RETRIED, OutcomeNames.NO_FAILURE);
                FAILURE_KINDS.forEach(kind -> deliveries(registry, queue, last, kind));
            });
        }
    }

    @Override
    public Result<Void, HandlerError> handle(
            Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
        String queue = delivery.source().queue().name();
        // A retry has waited on purpose, so its age says nothing of a backlog.
        if (delivery.attempt() == 1) {
            MessageAge.millis(delivery.raw(), System.currentTimeMillis()).ifPresent(age -> recordAge(queue, age));
        }
        AtomicInteger running = activeOn(queue);
        running.incrementAndGet();
        long begun = System.nanoTime();
        try {
            return next.apply(delivery);
        } finally {
            long taken = System.nanoTime() - begun;
            running.decrementAndGet();
            registries.record(registry -> TimerBuckets.forWork("amqp.contract.handler.duration")
                    .description("The time that a handler took over one attempt")
                    .tags("queue", queue, "source", names.ofSource(delivery.source()))
                    .register(registry)
                    .record(taken, TimeUnit.NANOSECONDS));
        }
    }

    public void settled(Settlement settlement) {
        String kind = settlement.failureKind().orElse(OutcomeNames.NO_FAILURE);
        registries.record(registry -> deliveries(registry, settlement.queue(), settlement.action(), kind)
                .increment());
    }

    private void recordAge(String queue, long millis) {
        registries.record(registry -> TimerBuckets.forWaiting("amqp.contract.delivery.age")
                .description("The time from a message's publish to the start of its first attempt")
                .tag("queue", queue)
                .register(registry)
                .record(millis, TimeUnit.MILLISECONDS));
    }

    private AtomicInteger activeOn(String queue) {
        return active.computeIfAbsent(queue, name -> {
            AtomicInteger running = new AtomicInteger();
            registries.always(registry -> Gauge.builder("amqp.contract.handlers.active", running::get)
                    .description("Messages that are in a handler now")
                    .tag("queue", name)
                    .register(registry));
            return running;
        });
    }

    private static Counter deliveries(MeterRegistry registry, Queue queue, Settlement.Action action, String kind) {
        return Counter.builder("amqp.contract.deliveries")
                .description("Attempts at a message that a worker has settled")
                .tags("queue", queue.name(), "outcome", OutcomeNames.ofSettlement(action), "failure", kind)
                .register(registry);
    }
}
