package io.github.amqpcontract.micrometer.observations;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.telemetry.AttemptObserver;
import io.github.amqpcontract.worker.telemetry.BuilderInstruments;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import java.util.List;
import java.util.Map;

/** Observes each attempt at a message, as a child of the span that its headers name. A batch begins a trace of its own. */
public final class DeliveryObservations implements AttemptObserver {
    private final ObservationStarter starter;
    private final PartNames names;
    private final BuilderInstruments others;

    public DeliveryObservations(ObservationStarter starter, PartNames names, BuilderInstruments others) {
        this.starter = starter;
        this.names = names;
        this.others = others;
    }

    @Override
    public Begun begin(List<Delivery<Object>> deliveries) {
        if (others.areSpansLeftToOpenTelemetry()) {
            return new Begun(null, results -> {});
        }
        Delivery<Object> first = deliveries.get(0);
        boolean alone = deliveries.size() == 1;
        String source = names.ofSource(first.source());
        StartedObservation started = starter.start(
                "process",
                "process " + source,
                HeaderCarrier.readFrom(alone ? first.headers() : Map.of(), Kind.CONSUMER),
                observation -> {
                    observation
                            .lowCardinalityKeyValue(
                                    "queue", first.source().queue().name())
                            .lowCardinalityKeyValue("source", source);
                    if (alone) {
                        describe(observation, first.raw(), first.attempt());
                    } else {
                        observation.highCardinalityKeyValue(
                                "messaging.batch.message_count", Integer.toString(deliveries.size()));
                    }
                });
        return new Begun(started::enter, results -> started.stop(OperationOutcome.ofAttempt(deliveries, results)));
    }

    /** Marks a dead letter or a drop in its message's trace, though no handler may have seen it. */
    public void settled(Settlement settlement) {
        if (settlement.failureKind().isEmpty() || others.areSpansLeftToOpenTelemetry()) {
            return;
        }
        String queue = settlement.queue().name();
        starter.start(
                        "settle",
                        "settle " + queue,
                        HeaderCarrier.readFrom(settlement.raw().headers(), Kind.CONSUMER),
                        observation -> describe(
                                observation
                                        .lowCardinalityKeyValue("queue", queue)
                                        .lowCardinalityKeyValue(
                                                "failure",
                                                settlement.failureKind().orElseThrow()),
                                settlement.raw(),
                                settlement.attempt()))
                .stop(OperationOutcome.ofSettlement(settlement));
    }

    private static void describe(Observation observation, Encoded message, int attempt) {
        message.messageId().ifPresent(id -> observation.highCardinalityKeyValue("messaging.message.id", id));
        observation.highCardinalityKeyValue("attempt", Integer.toString(attempt));
    }
}
