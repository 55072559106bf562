package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Optional;
import java.util.function.Function;

/** Traces and measures each attempt at a message. Its span is current while the handler runs. */
public final class HandlerInstrumentation implements Middleware<Object> {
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
                meter, "messaging.client.consumed.messages", "HandlerInstrumentation given to a handler.");
    }

    @Override
    public Result<Void, HandlerError> handle(
            Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
        long started = System.nanoTime();
        Route<?> route = delivery.source().route();
        String queue = delivery.source().queue().name();
        String template = SemanticConventions.destination(route.exchange().name(), route.routingKey(), queue);
        Attributes bounded = SemanticConventions.operation("process", "process")
                .put(SemanticConventions.TEMPLATE, template)
                .put(SemanticConventions.DESTINATION, queue)
                .build();
        // A retry comes back through the default exchange.
        String exchange = delivery.raw().exchange().isEmpty()
                ? route.exchange().name()
                : delivery.raw().exchange();

        Context created = propagation.read(delivery.headers());
        Span span = tracer.spanBuilder("process " + template)
                .setSpanKind(SpanKind.CONSUMER)
                .setParent(created)
                .addLink(TracePropagation.spanOf(created))
                .addLink(Span.current().getSpanContext())
                .setAllAttributes(bounded)
                .setAllAttributes(SemanticConventions.server(delivery.broker()))
                .setAllAttributes(SemanticConventions.message(exchange, delivery.routingKey(), queue))
                .setAllAttributes(SemanticConventions.attempt(delivery.raw(), delivery.attempt()))
                .startSpan();
        try (Scope unused = created.with(span).makeCurrent()) {
            Result<Void, HandlerError> result = next.apply(delivery);
            Optional<OperationFailure> failure = result.match(
                    done -> Optional.empty(),
                    error -> Optional.of(OperationFailure.of(error)),
                    defect -> Optional.of(OperationFailure.of(defect)));
            Attributes attributes = failure.map(known -> known.addedTo(bounded)).orElse(bounded);
            duration.record(SemanticConventions.secondsSince(started), attributes);
            consumed.add(1, attributes);
            failure.ifPresent(known -> known.mark(span));
            return result;
        } finally {
            span.end();
        }
    }
}
