package io.github.amqpcontract.micrometer;

import io.github.amqpcontract.jdbc.Backlog;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxRow;
import io.github.amqpcontract.micrometer.meters.BacklogPoller;
import io.github.amqpcontract.micrometer.meters.BoundRegistries;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.noop.NoopMeter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/**
 * Reports an outbox's backlog. From {@link #bindTo} until {@link #close()}, a daemon thread reads it at an interval, and a
 * scrape gets the last reading without touching the database. Thread-safe. It needs contract-jdbc.
 */
public final class OutboxMetrics implements MeterBinder, AutoCloseable {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(15);

    private final BoundRegistries registries = new BoundRegistries();
    private final BacklogPoller<Backlog> poller;

    private OutboxMetrics(Outbox outbox, Duration interval) {
        this.poller = new BacklogPoller<>("The outbox's backlog", () -> outbox.backlog(), interval);
        registries.always(this::register);
    }

    /** Reads the backlog every 15 s. */
    public static OutboxMetrics of(Outbox outbox) {
        return of(outbox, DEFAULT_INTERVAL);
    }

    /** Waits this long between readings. An interval that is null, zero or negative means the default. */
    public static OutboxMetrics of(Outbox outbox, Duration interval) {
        boolean usable = interval != null && interval.compareTo(Duration.ZERO) > 0;
        return new OutboxMetrics(outbox, usable ? interval : DEFAULT_INTERVAL);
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
        List<Gauge> gauges = List.of(
                Gauge.builder("amqp.contract.outbox.pending", () -> last(Backlog::pending))
                        .description("Rows that are yet to be sent")
                        .register(registry),
                Gauge.builder("amqp.contract.outbox.parked", () -> last(Backlog::parked))
                        .description("Rows that stay until they are released or discarded")
                        .register(registry),
                TimeGauge.builder(
                                "amqp.contract.outbox.oldest.age",
                                () -> last(OutboxMetrics::oldestMillis),
                                TimeUnit.MILLISECONDS)
                        .description("The age of the oldest row that is pending or parked")
                        .register(registry),
                TimeGauge.builder("amqp.contract.outbox.reading.age", poller::nanosSinceReading, TimeUnit.NANOSECONDS)
                        .description("The time since the backlog could last be read")
                        .register(registry));
        // A filter that denies the meters spares the database too.
        if (!gauges.stream().allMatch(NoopMeter.class::isInstance)) {
            poller.start();
        }
    }

    private double last(ToDoubleFunction<Backlog> figure) {
        return poller.last().map(figure::applyAsDouble).orElse(Double.NaN);
    }

    private static double oldestMillis(Backlog backlog) {
        return (double)
                backlog.oldest().map(OutboxRow::age).orElse(Duration.ZERO).toMillis();
    }
}
