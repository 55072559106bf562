package io.github.amqpcontract.micrometer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.micrometer.observations.DeliveryObservations;
import io.github.amqpcontract.micrometer.observations.ObservationStarter;
import io.github.amqpcontract.micrometer.observations.SendObservations;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.telemetry.BuilderInstruments;
import io.micrometer.observation.ObservationRegistry;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Makes an observation of each publish, call and attempt at a message. Micrometer Tracing's handlers turn those into spans,
 * and carry their context in the messages' headers. Thread-safe; make one for a process. A builder that is null, or is
 * given again, is returned as it is. Where contract-otel instruments the same builder, it makes the spans and this makes none.
 */
public final class ContractTracing {
    private final PartNames names;
    private final ObservationStarter starter;

    private ContractTracing(PartNames names, ObservationStarter starter) {
        this.names = names;
        this.starter = starter;
    }

    /** Reports to this registry, with the names of this contract. A null registry records nothing. */
    public static ContractTracing of(Contract contract, ObservationRegistry registry) {
        return deferred(contract, () -> registry);
    }

    /** As {@link #of}, for a registry that is made later than the client. It is asked for at each observation. */
    public static ContractTracing deferred(Contract contract, Supplier<ObservationRegistry> registry) {
        return new ContractTracing(
                new PartNames(contract),
                new ObservationStarter(registry == null ? () -> ObservationRegistry.NOOP : registry));
    }

    /** Adds the interceptors for publishes and calls. Those that you add afterwards run inside their spans. */
    @CanIgnoreReturnValue
    public Client.Builder instrument(Client.Builder builder) {
        if (!BuilderInstruments.add(builder, this)) {
            return builder;
        }
        BuilderInstruments others = BuilderInstruments.of(builder);
        SendObservations sends = new SendObservations(starter, names);
        return builder.interceptPublish((message, next) ->
                        others.areSpansLeftToOpenTelemetry() ? next.apply(message) : sends.publish(message, next))
                .interceptCall((request, next) ->
                        others.areSpansLeftToOpenTelemetry() ? next.apply(request) : sends.call(request, next));
    }

    /** Adds the middleware and the settlement listener. Middleware that you add afterwards runs inside its span. */
    @CanIgnoreReturnValue
    public Worker.Builder instrument(Worker.Builder builder) {
        if (!BuilderInstruments.add(builder, this)) {
            return builder;
        }
        var deliveries = new DeliveryObservations(starter, names, BuilderInstruments.of(builder));
        return builder.use(deliveries).onSettled(deliveries::settled);
    }

    /**
     * For {@code Outbox.headers}. Each time that it is asked, it records a span in the current trace and gives that span's
     * headers, so that the message stays in the trace when it is published later.
     */
    public Supplier<Map<String, String>> outboxHeaders() {
        return new SendObservations(starter, names)::outboxHeaders;
    }
}
