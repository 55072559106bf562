package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.async.AsyncHandler;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The last step of a subscription or a command. */
public record HandlerStep(Handler<Object> handler) implements HandlerPipeline.LastStep {
    @Override
    public Result<Void, HandlerError> run(Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply)
            throws Throwable {
        return handler.handle(delivery);
    }

    @Override
    public AsyncAttempt.@Nullable Step async() {
        return handler instanceof AsyncHandler<Object> later
                ? (delivery, cancelled, limits, reply) -> later.start(delivery, cancelled)
                : null;
    }
}
