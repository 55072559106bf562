package io.github.amqpcontract.micrometer.meters;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The registries that a binder reports to. What one of them throws is logged once, and never changes a message's outcome.
 * The monitor guards {@code standing}.
 */
public final class BoundRegistries {
    private static final Logger LOG = LoggerFactory.getLogger(BoundRegistries.class);

    private final CopyOnWriteArrayList<MeterRegistry> registries = new CopyOnWriteArrayList<>();
    private final List<Consumer<MeterRegistry>> standing = new ArrayList<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    public synchronized void add(MeterRegistry registry) {
        if (registries.addIfAbsent(registry)) {
            standing.forEach(registration -> attempt(registration, registry));
        }
    }

    /** Registers meters with the registries that there are, and with each later one. */
    public synchronized void always(Consumer<MeterRegistry> registration) {
        standing.add(registration);
        record(registration);
    }

    boolean isEmpty() {
        return registries.isEmpty();
    }

    void record(Consumer<MeterRegistry> measurement) {
        for (MeterRegistry registry : registries) {
            attempt(measurement, registry);
        }
    }

    private void attempt(Consumer<MeterRegistry> action, MeterRegistry registry) {
        try {
            action.accept(registry);
        } catch (RuntimeException thrown) {
            if (!warned.getAndSet(true)) {
                LOG.warn("A meter registry threw, so a measurement is missing. Later failures are not logged", thrown);
            }
        }
    }
}
