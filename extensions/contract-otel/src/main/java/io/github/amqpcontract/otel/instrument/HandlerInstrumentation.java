package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.telemetry.AttemptObserver;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.github.amqpcontract.worker.telemetry.SensitiveKeys;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.List;

/** Traces and measures each attempt at a message or a batch. Its span is current while the handler runs. */
public final class HandlerInstrumentation implements AttemptObserver {
    private final Tracer tracer;
    private final TracePropagation propagation;
    private final DoubleHistogram duration;
    private final LongCounter consumed;

    public HandlerInstrumentation(Tracer tracer, Meter meter, TracePropagation propagation) {
        this.tracer = tracer;
        this.propagation = propagation;
        this.duration = SemanticConventions.seconds(
                meter, "messaging.process.duration", "Time that an attempt at a message took.");
        this.consumed = SemanticConventions.messages(
                meter, "messaging.client.consumed.messages", "Deliveries given to a handler.");
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // whoever enters the value closes it
    public Begun begin(List<Delivery<Object>> deliveries) {
        long started = System.nanoTime();
        Delivery<Object> first = deliveries.get(0);
        Route<?> route = first.source().route();
        String queue = first.source().queue().name();
        String template = SemanticConventions.destination(route.exchange().name(), route.routingKey(), queue);
        Attributes bounded = SemanticConventions.operation("process", "process")
                .put(SemanticConventions.TEMPLATE, template)
                .put(SemanticConventions.DESTINATION, queue)
                .build();

        SpanBuilder builder = tracer.spanBuilder("process " + template)
                .setSpanKind(SpanKind.CONSUMER)
                .setAllAttributes(bounded)
                .setAllAttributes(SemanticConventions.server(first.broker()));
        Context parent = deliveries.size() == 1 ? describe(first, builder) : describe(deliveries, builder);
        Span span = builder.setParent(parent)
                .addLink(Span.current().getSpanContext())
                .startSpan();
        Context current = parent.with(span);
        return new Begun(() -> current.makeCurrent()::close, results -> {
            try {
                OperationOutcome outcome = OperationOutcome.ofAttempt(deliveries, results);
                duration.record(
                        SemanticConventions.secondsSince(started),
                        SemanticConventions.ended(bounded, outcome),
                        current);
                for (int i = 0; i < results.size(); i++) {
                    OperationOutcome each = OperationOutcome.ofAttempt(deliveries.get(i), results.get(i));
                    consumed.add(1, SemanticConventions.ended(bounded, each), current);
                }
                SemanticConventions.markIfFailed(span, outcome);
            } finally {
                span.end();
            }
        });
    }

    /** Gives the span's parent, which is the context that the message was created in. */
    private Context describe(Delivery<Object> delivery, SpanBuilder span) {
        // A retry comes back through the default exchange.
        String exchange = delivery.raw().exchange().isEmpty()
                ? delivery.source().route().exchange().name()
                : delivery.raw().exchange();
        Context created = propagation.read(delivery.headers());
        span.addLink(TracePropagation.spanOf(created))
                .setAllAttributes(SemanticConventions.message(
                        exchange,
                        SensitiveKeys.isHidden(delivery) ? "" : delivery.routingKey(),
                        delivery.source().queue().name()))
                .setAllAttributes(SemanticConventions.attempt(delivery.raw(), delivery.attempt()));
        return created;
    }

    /** A batch has no one parent. It begins a trace, and links to each message's. */
    private Context describe(List<Delivery<Object>> batch, SpanBuilder span) {
        span.setAttribute(SemanticConventions.BATCH_SIZE, (long) batch.size());
        for (Delivery<Object> delivery : batch) {
            span.addLink(TracePropagation.spanOf(propagation.read(delivery.headers())));
        }
        return Context.root();
    }
}
