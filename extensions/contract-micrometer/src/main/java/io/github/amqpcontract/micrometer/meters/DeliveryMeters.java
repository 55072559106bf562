package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.telemetry.AttemptObserver;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Times a worker's handlers, and counts its attempts as they are settled, which includes those that no handler saw. */
public final class DeliveryMeters implements AttemptObserver {
    private static final String NO_FAILURE = "none";
    private static final List<Settlement.Action> WITHOUT_FAILURE = List.of(
            Settlement.Action.HANDLED,
            Settlement.Action.REPEAT,
            Settlement.Action.POSTPONED,
            Settlement.Action.RETRIED);
    private static final List<String> FAILURE_KINDS =
            List.of("rejected", "exhausted", "defect", "invalid", "unmatched", "crashed");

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
                WITHOUT_FAILURE.forEach(action -> deliveries(registry, queue, action, NO_FAILURE));
                FAILURE_KINDS.forEach(kind -> deliveries(registry, queue, last, kind));
            });
        }
    }

    @Override
    public Begun begin(List<Delivery<Object>> deliveries) {
        AtomicInteger running = activeOn(deliveries.get(0).source().queue().name());
        running.addAndGet(deliveries.size());
        long begunMillis = System.currentTimeMillis();
        long begun = System.nanoTime();
        return new Begun(null, results -> {
            running.addAndGet(-deliveries.size());
            ended(deliveries, results, begunMillis, System.nanoTime() - begun);
        });
    }

    private void ended(
            List<Delivery<Object>> deliveries, List<Result<Void, HandlerError>> results, long begunMillis, long taken) {
        Source<?> source = deliveries.get(0).source();
        String queue = source.queue().name();
        registries.record(registry -> TimerBuckets.forWork("amqp.contract.handler.duration")
                .description("The time that a handler took over one attempt")
                .tags("queue", queue, "source", names.ofSource(source))
                .register(registry)
                .record(taken, TimeUnit.NANOSECONDS));
        for (int i = 0; i < deliveries.size(); i++) {
            // A retry has waited on purpose, and a postponed message would add an ever greater age at each try.
            if (deliveries.get(i).attempt() == 1 && !isPostponed(results.get(i))) {
                MessageAge.millis(deliveries.get(i).raw(), begunMillis).ifPresent(age -> recordAge(queue, age));
            }
        }
    }

    private static boolean isPostponed(Result<Void, HandlerError> result) {
        return result instanceof Result.Err<Void, HandlerError> failed
                && failed.error().isPostponement();
    }

    public void settled(Settlement settlement) {
        String kind = settlement.failureKind().orElse(NO_FAILURE);
        registries.record(registry -> deliveries(registry, settlement.queue(), settlement.action(), kind)
                .increment());
    }

    private void recordAge(String queue, long millis) {
        registries.record(registry -> TimerBuckets.forWaiting("amqp.contract.delivery.age")
                .description("The time from a message's publish or due time to the start of its first attempt")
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
                .tags("queue", queue.name(), "outcome", OperationOutcome.nameOf(action), "failure", kind)
                .register(registry);
    }
}
