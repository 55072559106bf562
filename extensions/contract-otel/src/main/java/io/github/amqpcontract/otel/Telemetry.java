package io.github.amqpcontract.otel;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.otel.instrument.ClientInstrumentation;
import io.github.amqpcontract.otel.instrument.HandlerInstrumentation;
import io.github.amqpcontract.otel.instrument.SettlementInstrumentation;
import io.github.amqpcontract.otel.instrument.TracePropagation;
import io.github.amqpcontract.otel.instrument.UnconfirmedGauge;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.telemetry.BuilderInstruments;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.Context;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Gives clients and workers spans and metrics by OpenTelemetry's messaging conventions, and carries W3C trace context in
 * their messages. Thread-safe; make one for a process. A null builder, client or worker is returned as it is, and so is
 * a builder that is given again.
 */
public final class Telemetry {
    private static final String SCOPE = "io.github.amqpcontract";

    private final boolean traces;
    private final TracePropagation propagation;
    private final ClientInstrumentation sends;
    private final HandlerInstrumentation deliveries;
    private final SettlementInstrumentation settlements;
    private final UnconfirmedGauge unconfirmed;

    private Telemetry(OpenTelemetry openTelemetry) {
        Tracer tracer = openTelemetry.getTracer(SCOPE);
        Meter meter = openTelemetry.getMeter(SCOPE);
        this.traces = !openTelemetry.getTracerProvider().equals(TracerProvider.noop());
        this.propagation = new TracePropagation(openTelemetry.getPropagators().getTextMapPropagator());
        this.sends = new ClientInstrumentation(tracer, meter, propagation);
        this.deliveries = new HandlerInstrumentation(tracer, meter, propagation);
        this.settlements = new SettlementInstrumentation(tracer, meter, propagation);
        this.unconfirmed = new UnconfirmedGauge(meter);
    }

    /** Reports to this instance, and uses its propagators beside W3C trace context. Null records nothing. */
    public static Telemetry of(OpenTelemetry openTelemetry) {
        return new Telemetry(openTelemetry == null ? OpenTelemetry.noop() : openTelemetry);
    }

    /** Adds the interceptors for publishes and calls. Those that you add afterwards run inside their spans. */
    @CanIgnoreReturnValue
    public Client.Builder instrument(Client.Builder builder) {
        return claim(builder) ? builder.interceptPublish(sends::publish).interceptCall(sends::call) : builder;
    }

    /** Adds the middleware and the settlement listener. Middleware that you add afterwards runs inside its span. */
    @CanIgnoreReturnValue
    public Worker.Builder instrument(Worker.Builder builder) {
        return claim(builder) ? builder.use(deliveries).onSettled(settlements) : builder;
    }

    private boolean claim(Object builder) {
        boolean isNew = BuilderInstruments.add(builder, this);
        if (isNew && traces) {
            BuilderInstruments.of(builder).leaveSpansToOpenTelemetry();
        }
        return isNew;
    }

    /** Reports this client's unconfirmed messages until it is closed. */
    @CanIgnoreReturnValue
    public Client observe(Client client) {
        if (client != null) {
            unconfirmed.add(client, "client", client::health);
        }
        return client;
    }

    /** Reports this worker's unconfirmed retries, dead letters and replies until it is closed. */
    @CanIgnoreReturnValue
    public Worker observe(Worker worker) {
        if (worker != null) {
            unconfirmed.add(worker, "worker", worker::health);
        }
        return worker;
    }

    /**
     * Gives the headers for the context that is current when it is asked; none outside a trace. Put them on a message that
     * is published later, from an outbox for one, and it stays in this trace.
     */
    public Supplier<Map<String, String>> contextHeaders() {
        return () -> propagation.headers(Context.current());
    }
}
