package io.github.amqpcontract.worker.telemetry;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A middleware that only watches. It goes around a batch once, and outside all of the user's middleware. */
public interface AttemptObserver extends Middleware<Object> {
    /**
     * Runs the attempt once, and returns what that gave, which is a result for each delivery.
     *
     * @param deliveries at least one, all of one source
     */
    List<Result<Void, HandlerError>> observe(
            List<Delivery<Object>> deliveries, Supplier<List<Result<Void, HandlerError>>> attempt);

    @Override
    default Result<Void, HandlerError> handle(
            Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
        return observe(List.of(delivery), () -> List.of(next.apply(delivery))).get(0);
    }
}
