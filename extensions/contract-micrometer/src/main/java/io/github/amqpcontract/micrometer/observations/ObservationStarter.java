package io.github.amqpcontract.micrometer.observations;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts observations. What their handlers throw is logged once, and never changes a message's outcome. */
public final class ObservationStarter {
    private static final Logger LOG = LoggerFactory.getLogger(ObservationStarter.class);

    private final Supplier<ObservationRegistry> registry;
    private final AtomicBoolean warned = new AtomicBoolean();

    public ObservationStarter(Supplier<ObservationRegistry> registry) {
        this.registry = registry;
    }

    StartedObservation start(
            String operation, String spanName, Observation.Context context, Consumer<Observation> keyValues) {
        try {
            Observation observation = Observation.createNotStarted(
                            "amqp.contract.observation." + operation, () -> context, registry.get())
                    .contextualName(spanName)
                    .lowCardinalityKeyValue("messaging.system", "rabbitmq");
            keyValues.accept(observation);
            return new StartedObservation(observation.start(), this);
        } catch (RuntimeException thrown) {
            warn(thrown);
            return new StartedObservation(Observation.NOOP, this);
        }
    }

    void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException thrown) {
            warn(thrown);
        }
    }

    void warn(RuntimeException thrown) {
        if (!warned.getAndSet(true)) {
            LOG.warn("An observation's handler threw, so a span may be missing. Later failures are not logged", thrown);
        }
    }
}
