package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.Map;
import java.util.function.Consumer;

/** Counts retries, dead letters and drops, and marks each in its message's trace, though no handler may have seen it. */
public final class SettlementInstrumentation implements Consumer<Settlement> {
    private record Operation(String name, LongCounter counter) {}

    private final Tracer tracer;
    private final TracePropagation propagation;
    private final Map<Settlement.Action, Operation> operations;

    public SettlementInstrumentation(Tracer tracer, Meter meter, TracePropagation propagation) {
        this.tracer = tracer;
        this.propagation = propagation;
        LongCounter retried =
                SemanticConventions.messages(meter, "amqp_contract.retried.messages", "Retries arranged.");
        LongCounter deadLettered = SemanticConventions.messages(
                meter, "amqp_contract.dead_lettered.messages", "Messages that a worker dead-lettered.");
        LongCounter dropped = SemanticConventions.messages(
                meter, "amqp_contract.dropped.messages", "Failed messages that a worker discarded.");
        this.operations = Map.of(
                Settlement.Action.RETRIED, new Operation("retry", retried),
                Settlement.Action.DEAD_LETTERED, new Operation("dead_letter", deadLettered),
                Settlement.Action.DROPPED, new Operation("drop", dropped));
    }

    @Override
    public void accept(Settlement settlement) {
        Operation operation = operations.get(settlement.action());
        if (operation == null) {
            return;
        }
        String queue = settlement.queue().name();
        AttributesBuilder attributes =
                SemanticConventions.operation(operation.name, "settle").put(SemanticConventions.DESTINATION, queue);
        settlement.failureKind().ifPresent(kind -> attributes.put(SemanticConventions.FAILURE_KIND, kind));
        Attributes bounded = attributes.build();

        Context created = propagation.read(settlement.raw().headers());
        Span span = tracer.spanBuilder(operation.name + " " + queue)
                .setSpanKind(SpanKind.CLIENT)
                .setParent(created)
                .addLink(TracePropagation.spanOf(created))
                .setAllAttributes(bounded)
                .setAllAttributes(SemanticConventions.server(settlement.broker()))
                .setAllAttributes(SemanticConventions.attempt(settlement.raw(), settlement.attempt()))
                .startSpan();
        String reason = settlement.error().map(HandlerError::reason).orElse("");
        settlement.failureKind().ifPresent(kind -> new OperationFailure(kind, reason, null).mark(span));
        operation.counter.add(1, bounded, created.with(span));
        span.end();
    }
}
