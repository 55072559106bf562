package io.github.amqpcontract.client;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Interceptors, the first outermost. Whatever they do, the caller gets a result, on time. */
record Chain<T, E>(List<Step<T, E>> steps) {
    interface Step<T, E> {
        CompletableFuture<Result<T, E>> apply(Sending message, Function<Sending, CompletableFuture<Result<T, E>>> next);
    }
    /** Lets a real timeout, which knows more, pass back through the interceptors first. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    CompletableFuture<Result<T, E>> run(
            Sending message,
            Function<Sending, CompletableFuture<Result<T, E>>> last,
            Deadline deadline,
            Supplier<Result<T, E>> late,
            Executor completions) {
        CompletableFuture<Result<T, E>> result = from(0, message, last);
        if (steps.isEmpty() || result.isDone()) {
            return result;
        }
        Future<?> timer = Threads.after(
                deadline.nanosLeft() + GRACE_NANOS, () -> completions.execute(() -> result.complete(late.get())));
        return result.whenComplete((any, thrown) -> timer.cancel(false));
    }

    private CompletableFuture<Result<T, E>> from(
            int index, Sending message, Function<Sending, CompletableFuture<Result<T, E>>> last) {
        try {
            if (index == steps.size()) {
                return last.apply(message);
            }
            return steps.get(index)
                    .apply(message, next -> from(index + 1, next, last))
                    .thenApply(result -> Objects.requireNonNull(result, "an interceptor's result is null"))
                    .exceptionally(thrown -> Result.defect(
                            thrown instanceof CompletionException && thrown.getCause() != null
                                    ? thrown.getCause()
                                    : thrown));
        } catch (Throwable thrown) {
            return CompletableFuture.completedFuture(Result.defect(thrown));
        }
    }
}
