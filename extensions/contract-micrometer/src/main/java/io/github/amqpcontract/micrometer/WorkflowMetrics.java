package io.github.amqpcontract.micrometer;

import io.github.amqpcontract.micrometer.meters.BacklogPoller;
import io.github.amqpcontract.micrometer.meters.BoundRegistries;
import io.github.amqpcontract.workflow.StateCount;
import io.github.amqpcontract.workflow.WorkflowEvent;
import io.github.amqpcontract.workflow.WorkflowRunner;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.noop.NoopMeter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Reports what a workflow's runner does, and how many instances wait in each state. From {@link #bindTo} until
 * {@link #close()}, a daemon thread counts them at an interval, and a scrape gets the last reading without touching the
 * database. Thread-safe. It needs contract-workflow.
 */
public final class WorkflowMetrics implements MeterBinder, AutoCloseable {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(30);

    /** Stands for the stored states that this deployment has no class for. */
    private static final String UNKNOWN = "(unknown)";

    private final BoundRegistries registries = new BoundRegistries();
    private final WorkflowRunner<?> runner;
    private final BacklogPoller<List<StateCount>> poller;

    private WorkflowMetrics(WorkflowRunner<?> runner, Duration interval) {
        this.runner = runner;
        this.poller = new BacklogPoller<>("A workflow's table", () -> runner.counts(), interval);
        registries.always(this::register);
    }

    /** Counts the instances every 30 s. */
    public static WorkflowMetrics of(WorkflowRunner<?> runner) {
        return of(runner, DEFAULT_INTERVAL);
    }

    /** Waits this long between readings. An interval that is null, zero or negative means the default. */
    public static WorkflowMetrics of(WorkflowRunner<?> runner, Duration interval) {
        return new WorkflowMetrics(
                runner, interval == null || interval.isNegative() || interval.isZero() ? DEFAULT_INTERVAL : interval);
    }

    /** Reports to this registry, and begins to read. Null is ignored. */
    @Override
    public void bindTo(MeterRegistry registry) {
        if (registry != null) {
            registries.add(registry);
        }
    }

    /** Stops reading, and does not wait for a reading that is under way. */
    @Override
    public void close() {
        poller.stop();
    }

    private void register(MeterRegistry registry) {
        Tags workflow = Tags.of("workflow", runner.workflow().name());
        for (WorkflowEvent event : WorkflowEvent.values()) {
            FunctionCounter.builder("amqp.contract.workflow.events", runner, counted -> counted.count(event))
                    .tags(workflow.and("event", event.name().toLowerCase(Locale.ROOT)))
                    .description("Steps that this process took, and messages and timeouts that took none")
                    .register(registry);
        }
        List<Gauge> gauges = new ArrayList<>();
        for (String state : Stream.concat(runner.workflow().states().stream(), Stream.of(UNKNOWN))
                .toList()) {
            gauges.add(Gauge.builder("amqp.contract.workflow.waiting", () -> last(state, WorkflowMetrics::total))
                    .tags(workflow.and("state", state))
                    .description("Instances that are in the state and have not ended")
                    .register(registry));
            gauges.add(TimeGauge.builder(
                            "amqp.contract.workflow.oldest.age",
                            () -> last(state, WorkflowMetrics::oldestMillis),
                            TimeUnit.MILLISECONDS)
                    .tags(workflow.and("state", state))
                    .description("How long the oldest of those has been in the state")
                    .register(registry));
        }
        TimeGauge.builder("amqp.contract.workflow.reading.age", poller::nanosSinceReading, TimeUnit.NANOSECONDS)
                .tags(workflow)
                .description("The time since the instances could last be counted")
                .register(registry);
        // A filter that denies the gauges spares the database too.
        if (!gauges.stream().allMatch(NoopMeter.class::isInstance)) {
            poller.start();
        }
    }

    private double last(String state, ToDoubleFunction<Stream<StateCount>> figure) {
        List<String> known = runner.workflow().states();
        return poller.last()
                .map(counts -> figure.applyAsDouble(counts.stream()
                        .filter(count -> !count.isEnded()
                                && state.equals(known.contains(count.state()) ? count.state() : UNKNOWN))))
                .orElse(Double.NaN);
    }

    private static double total(Stream<StateCount> counts) {
        return (double) counts.mapToLong(StateCount::count).sum();
    }

    private static double oldestMillis(Stream<StateCount> counts) {
        return (double)
                counts.mapToLong(count -> count.oldestAge().toMillis()).max().orElse(0);
    }
}
