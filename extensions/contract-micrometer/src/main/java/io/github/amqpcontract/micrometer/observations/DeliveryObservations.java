package io.github.amqpcontract.micrometer.observations;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.micrometer.tags.OutcomeNames;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Settlement;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Observes each attempt at a message, as a child of the span that its headers name. */
public final class DeliveryObservations implements Middleware<Object> {
    private final ObservationStarter starter;
    private final PartNames names;

    public DeliveryObservations(ObservationStarter starter, PartNames names) {
        this.starter = starter;
        this.names = names;
    }

    @Override
    public Result<Void, HandlerError> handle(
            Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
        String source = names.ofSource(delivery.source());
        StartedObservation started = starter.start(
                "process",
                "process " + source,
                HeaderCarrier.readFrom(delivery.headers(), Kind.CONSUMER),
                observation -> describe(
                                observation, delivery.source().queue().name(), delivery.raw(), delivery.attempt())
                        .lowCardinalityKeyValue("source", source));
        Result<Void, HandlerError> result = started.around(() -> next.apply(delivery));
        started.stop(OutcomeNames.ofHandler(result), failure(result));
        return result;
    }

    /** Marks a dead letter or a drop in its message's trace, though no handler may have seen it. */
    public void settled(Settlement settlement) {
        settlement.failureKind().ifPresent(kind -> {
            String queue = settlement.queue().name();
            starter.start(
                            "settle",
                            "settle " + queue,
                            HeaderCarrier.readFrom(settlement.raw().headers(), Kind.CONSUMER),
                            observation -> describe(observation, queue, settlement.raw(), settlement.attempt())
                                    .lowCardinalityKeyValue("failure", kind))
                    .stop(
                            OutcomeNames.ofSettlement(settlement.action()),
                            settlement.error().map(ObservedFailure::of).orElse(null));
        });
    }

    private static Observation describe(Observation observation, String queue, Encoded message, int attempt) {
        message.messageId().ifPresent(id -> observation.highCardinalityKeyValue("messaging.message.id", id));
        return observation
                .lowCardinalityKeyValue("queue", queue)
                .highCardinalityKeyValue("attempt", Integer.toString(attempt));
    }

    private static @Nullable Throwable failure(Result<Void, HandlerError> result) {
        if (result instanceof Result.Err<Void, HandlerError> failed) {
            return ObservedFailure.of(failed.error());
        }
        return result instanceof Result.Defect<Void, HandlerError> defect ? defect.cause() : null;
    }
}
