package io.github.amqpcontract.micrometer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.micrometer.meters.BoundRegistries;
import io.github.amqpcontract.micrometer.meters.DeliveryMeters;
import io.github.amqpcontract.micrometer.meters.HealthGauges;
import io.github.amqpcontract.micrometer.meters.SendMeters;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.telemetry.BuilderInstruments;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Supplier;

/**
 * Measures clients and workers. It records nothing until it is {@linkplain #bindTo bound} to a registry. Thread-safe; make
 * one for a process. A null argument is ignored, and so is a builder, client, worker or registry that is given again.
 */
public final class ContractMetrics implements MeterBinder {
    private final BoundRegistries registries = new BoundRegistries();
    private final HealthGauges health = new HealthGauges(registries);
    private final SendMeters sends;
    private final DeliveryMeters deliveries;

    private ContractMetrics(PartNames names) {
        this.sends = new SendMeters(registries, names);
        this.deliveries = new DeliveryMeters(registries, names);
    }

    /** Tags take their values from this contract. A route or source that it does not have is tagged {@code other}. */
    public static ContractMetrics of(Contract contract) {
        return new ContractMetrics(new PartNames(contract));
    }

    /** Reports to this registry from now on, as well as to any earlier one. */
    @Override
    public void bindTo(MeterRegistry registry) {
        if (registry != null) {
            registries.add(registry);
        }
    }

    /** Counts and times publishes and calls, together with the interceptors that you add afterwards. */
    @CanIgnoreReturnValue
    public Client.Builder instrument(Client.Builder builder) {
        return BuilderInstruments.add(builder, this)
                ? builder.interceptPublish(sends::publish).interceptCall(sends::call)
                : builder;
    }

    /** Counts deliveries, and times handlers together with the middleware that you add afterwards. */
    @CanIgnoreReturnValue
    public Worker.Builder instrument(Worker.Builder builder) {
        if (!BuilderInstruments.add(builder, this)) {
            return builder;
        }
        deliveries.startAtZero();
        return builder.use(deliveries).onSettled(deliveries::settled);
    }

    /** Reports this client's state and its unconfirmed messages. */
    @CanIgnoreReturnValue
    public Client observe(Client client) {
        if (client != null) {
            health.add(HealthGauges.Role.CLIENT, client, client::health);
        }
        return client;
    }

    /** Reports this worker's state, its unconfirmed messages and its abandoned handlers. */
    @CanIgnoreReturnValue
    public Worker observe(Worker worker) {
        if (worker != null) {
            health.add(HealthGauges.Role.WORKER, worker, worker::health);
        }
        return worker;
    }

    /** Reports an outbox dispatcher's state. Pass {@code dispatcher::health}, once for each dispatcher. */
    public void observeDispatcher(Supplier<Health> dispatcher) {
        if (dispatcher != null) {
            health.add(HealthGauges.Role.DISPATCHER, dispatcher, dispatcher);
        }
    }
}
