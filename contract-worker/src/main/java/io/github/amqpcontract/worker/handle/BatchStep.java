package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The last step of a source that has a batch handler. A message that runs alone is a batch of one. */
public record BatchStep(BatchHandler<Object> handler) implements HandlerPipeline.LastStep {
    @Override
    public Result<Void, HandlerError> run(Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply)
            throws Throwable {
        return handler.handle(List.of(delivery));
    }
}
