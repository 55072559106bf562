package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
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

/** Counts every settlement but a plain ack, and marks each in its message's trace, though no handler may have seen it. */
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
        LongCounter postponed = SemanticConventions.messages(
                meter, "amqp_contract.postponed.messages", "Postponements, which use no attempt.");
        LongCounter repeated = SemanticConventions.messages(
                meter,
                "amqp_contract.repeated.messages",
                "Messages that were acked because they had been handled before.");
        this.operations = Map.of(
                Settlement.Action.POSTPONED, new Operation("postpone", postponed),
                Settlement.Action.REPEAT, new Operation("repeat", repeated),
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
        SemanticConventions.markIfFailed(span, OperationOutcome.ofSettlement(settlement));
        operation.counter.add(1, bounded, created.with(span));
        span.end();
    }
}
