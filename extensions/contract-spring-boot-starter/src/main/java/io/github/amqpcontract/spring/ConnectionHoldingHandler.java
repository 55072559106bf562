package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.util.List;

/** A handler that holds one of the pool's connections while it runs. */
record ConnectionHoldingHandler<T>(Handler<T> handler) implements Handler<T> {
    @Override
    public Result<Void, HandlerError> handle(Delivery<T> delivery) throws Throwable {
        return handler.handle(delivery);
    }

    /** The same, for batches. */
    record Batch<T>(BatchHandler<T> handler) implements BatchHandler<T> {
        @Override
        public Result<Void, HandlerError> handle(List<Delivery<T>> deliveries) throws Throwable {
            return handler.handle(deliveries);
        }
    }
}
