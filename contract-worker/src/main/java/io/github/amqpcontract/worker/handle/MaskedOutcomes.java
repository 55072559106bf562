package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.sensitive.FailureMask;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.List;

/** Masks sensitive values where a failure begins, so that no log line, header, health report or listener gets them. */
final class MaskedOutcomes {
    private MaskedOutcomes() {}

    /** The outcomes of one attempt at these deliveries. */
    static List<AttemptOutcome> of(
            HandlerPipeline pipeline, List<Delivery<Object>> deliveries, List<AttemptOutcome> outcomes) {
        if (outcomes.stream().allMatch(outcome -> outcome.failure() == null)) {
            return outcomes;
        }
        FailureMask mask = FailureMask.of(
                pipeline.schema(), deliveries.stream().map(Delivery::raw).toList());
        return outcomes.stream()
                .map(outcome -> outcome.failure() == null
                        ? outcome
                        : new AttemptOutcome(of(outcome.failure(), mask, pipeline.values()), null))
                .toList();
    }

    /** What a pipeline made of this message. */
    static DecodedMessage of(DecodedMessage decoded, Encoded message, int maxInflated) {
        HandlerPipeline pipeline = decoded.pipeline();
        if (pipeline == null || !(decoded instanceof DecodedMessage.Refused refused)) {
            return decoded;
        }
        FailureMask mask = FailureMask.of(pipeline.schema(), List.of(message), maxInflated);
        return new DecodedMessage.Refused(pipeline, of(refused.failure(), mask, pipeline.values()));
    }

    private static AttemptOutcome.Failure of(AttemptOutcome.Failure failure, FailureMask mask, WorkerValues values) {
        if (mask.hidesNothing()) {
            return failure;
        }
        HandlerError error = failure.error();
        HandlerError masked = values.reworded(
                error, mask.apply(error.reason()), mask.apply(error.cause()).orElse(null));
        return new AttemptOutcome.Failure(failure.kind(), masked, failure.outOfMemory(), failure.delay());
    }
}
