package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One call of a batch handler, inside the middleware of each of its deliveries. The second delivery's middleware runs within
 * the first's {@code next}, and so on, so that each sees the batch's result. One that does not call {@code next} keeps its
 * delivery out of the batch. Belongs to the handler's thread.
 */
public final class BatchAttempt {
    private final HandlerPipeline pipeline;
    private final BatchHandler<Object> handler;
    private final List<Delivery<Object>> deliveries;
    private final Limits limits;
    private final List<Delivery<Object>> entered = new ArrayList<>();
    private final AttemptOutcome[] outcomes;

    private Result<Void, HandlerError> result =
            Result.defect(new IllegalStateException("a middleware did not wait for its batch"));

    private BatchAttempt(HandlerPipeline pipeline, List<Delivery<Object>> deliveries, Limits limits) {
        this.pipeline = pipeline;
        this.handler = ((BatchStep) pipeline.last()).handler();
        this.deliveries = deliveries;
        this.limits = limits;
        this.outcomes = new AttemptOutcome[deliveries.size()];
    }

    /** Gives an outcome for each delivery. */
    public static List<AttemptOutcome> run(HandlerPipeline pipeline, List<Delivery<Object>> deliveries, Limits limits) {
        BatchAttempt attempt = new BatchAttempt(pipeline, deliveries, limits);
        if (pipeline.middleware().isEmpty()) {
            attempt.result = attempt.call(deliveries);
        } else {
            attempt.enterFrom(0);
        }
        // With middleware, only a stack that has overflowed leaves some without. That is a defect, so the batch is
        // halved.
        for (int i = 0; i < deliveries.size(); i++) {
            if (attempt.outcomes[i] == null) {
                attempt.outcomes[i] = pipeline.outcomeOf(deliveries.get(i), attempt.result);
            }
        }
        return List.of(attempt.outcomes);
    }

    private void enterFrom(int first) {
        for (int i = first; i < deliveries.size(); i++) {
            int next = i + 1;
            AtomicBoolean passedOn = new AtomicBoolean();
            outcomes[i] = pipeline.run(deliveries.get(i), limits, (delivery, unusedLimits, unusedReply) -> {
                // Were a middleware that tries again to repeat all those inside it, the calls would multiply.
                if (passedOn.getAndSet(true)) {
                    return call(List.of(delivery));
                }
                entered.add(delivery);
                enterFrom(next);
                return result;
            });
            if (passedOn.get()) {
                return;
            }
        }
        result = entered.isEmpty() ? Result.ok() : call(entered);
    }

    private Result<Void, HandlerError> call(List<Delivery<Object>> batch) {
        try {
            return HandlerPipeline.checked(handler.handle(List.copyOf(batch)));
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }
}
