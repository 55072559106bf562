package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.DatabaseOutages;
import io.github.amqpcontract.worker.DatabaseTries;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.async.AsyncMiddleware;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Gives a database's failures the same meaning in every handler, whoever began the transaction: an outage postpones, and a
 * conflict is tried again at once. Thread-safe. Needs spring-tx.
 */
final class DatabaseMiddleware implements AsyncMiddleware<Object> {
    private final Map<String, DatabaseTries> triesByQueue = new ConcurrentHashMap<>();

    @Override
    public Result<Void, HandlerError> handle(
            Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
        Supplier<Result<Void, HandlerError>> attempt = () -> RunningHandler.run(() -> next.apply(delivery));
        // A batch's later deliveries run inside its first, which holds the turn. Halving sorts out their conflicts.
        Result<Void, HandlerError> outcome =
                RunningHandler.current() == null ? withTries(delivery, attempt) : attempt.get();
        return outcome instanceof Result.Defect<Void, HandlerError> defect
                        && defect.cause() instanceof CommitRefused refused
                ? Handler.retry(refused.toString(), refused)
                : outcome;
    }

    /** A suspending handler has no thread to take turns on, so its conflicts go straight to the queue's retries. */
    @Override
    public CompletableFuture<Result<Void, HandlerError>> start(
            Delivery<Object> delivery,
            CompletionStage<?> cancelled,
            Function<Delivery<Object>, CompletableFuture<Result<Void, HandlerError>>> next) {
        return next.apply(delivery).thenApply(ended -> {
            Result<Void, HandlerError> outcome = RunningHandler.run(() -> ended);
            return outcome instanceof Result.Defect<Void, HandlerError> defect
                            && (defect.cause() instanceof CommitRefused || DatabaseOutages.isConflict(defect.cause()))
                    ? Handler.retry(defect.cause().toString(), defect.cause())
                    : outcome;
        });
    }

    /** Only a Defect is tried again. An Err is the handler's own decision, or comes from an inbox that has had its tries. */
    private Result<Void, HandlerError> withTries(
            Delivery<Object> delivery, Supplier<Result<Void, HandlerError>> attempt) {
        AtomicReference<Result<Void, HandlerError>> decided = new AtomicReference<>();
        Result<Void, HandlerError> afterDefect = triesByQueue
                .computeIfAbsent(delivery.source().queue().name(), any -> new DatabaseTries())
                .run(() -> {
                    Result<Void, HandlerError> outcome = attempt.get();
                    if (outcome.isDefect()) {
                        return outcome;
                    }
                    decided.set(outcome);
                    // Only a real success shows that the database keeps up. An Err with no cause is not tried again.
                    return outcome.isOk() ? outcome : Handler.reject("the handler has decided");
                });
        return Objects.requireNonNullElse(decided.get(), afterDefect);
    }
}
