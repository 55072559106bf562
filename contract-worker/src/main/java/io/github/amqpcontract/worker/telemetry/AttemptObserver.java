package io.github.amqpcontract.worker.telemetry;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.async.AsyncMiddleware;
import io.github.amqpcontract.worker.async.ThreadContext;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A middleware that only watches. It goes around a batch once, and outside all of the user's middleware. Around a handler that
 * ends later than its call, it holds no thread.
 */
public interface AttemptObserver extends AsyncMiddleware<Object> {
    /**
     * An attempt that has begun.
     *
     * @param current what each thread that runs it is to have, if anything
     * @param end is given a result for each delivery, once, on any thread
     */
    record Begun(ThreadContext.@Nullable Value current, Consumer<List<Result<Void, HandlerError>>> end) {
        private <R> R around(Supplier<R> work) {
            if (current == null) {
                return work.get();
            }
            try (ThreadContext.Exit unused = ThreadContext.carry(current)) {
                return work.get();
            }
        }
    }

    /** There is at least one delivery, and all are of one source. */
    Begun begin(List<Delivery<Object>> deliveries);

    /** Runs the attempt once, and returns what that gave, which is a result for each delivery. */
    default List<Result<Void, HandlerError>> observe(
            List<Delivery<Object>> deliveries, Supplier<List<Result<Void, HandlerError>>> attempt) {
        Begun begun = begin(deliveries);
        List<Result<Void, HandlerError>> results;
        try {
            results = begun.around(attempt);
        } catch (RuntimeException | Error thrown) {
            results = Collections.nCopies(deliveries.size(), Result.defect(thrown));
            begun.end().accept(results);
            throw thrown;
        }
        begun.end().accept(results);
        return results;
    }

    @Override
    default Result<Void, HandlerError> handle(
            Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
        return observe(List.of(delivery), () -> List.of(next.apply(delivery))).get(0);
    }

    @Override
    default CompletableFuture<Result<Void, HandlerError>> start(
            Delivery<Object> delivery,
            CompletionStage<?> cancelled,
            Function<Delivery<Object>, CompletableFuture<Result<Void, HandlerError>>> next) {
        ThreadContext outer = ThreadContext.capture();
        Begun begun = begin(List.of(delivery));
        return begun.around(() -> next.apply(delivery)).thenApply(result -> {
            try (ThreadContext.Exit unused = outer.enter()) {
                begun.end().accept(List.of(result));
                return result;
            }
        });
    }
}
