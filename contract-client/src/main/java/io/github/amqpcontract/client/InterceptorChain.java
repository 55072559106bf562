package io.github.amqpcontract.client;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.TimedInterrupt;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Interceptors, the first outermost. Whatever they do, the caller gets a result, on time. A future gets it from a timer.
 * A blocking caller keeps its own time, so it depends on no other thread.
 */
record InterceptorChain<T, E>(List<Step<T, E>> steps) {
    interface Step<T, E> {
        CompletableFuture<Result<T, E>> apply(Sending message, Function<Sending, CompletableFuture<Result<T, E>>> next);
    }

    /** Lets a real timeout, which knows more, pass back through the interceptors first. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** With no interceptors, a real timeout is late only if our own threads are, so it is worth a longer wait. */
    private static final long LAST_RESORT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final PublishOutcome INTERRUPTED =
            new PublishOutcome(PublishOutcome.Kind.INTERRUPTED, "the thread was interrupted", true);

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Starts the chain for a future that the user gets. */
    CompletableFuture<Result<T, E>> start(
            Sending message,
            Function<Sending, CompletableFuture<Result<T, E>>> last,
            Deadline deadline,
            Function<Sending, Result<T, E>> late,
            Executor callbacks) {
        CompletableFuture<Result<T, E>> result = from(0, message, last);
        if (isEmpty() || result.isDone()) {
            return result;
        }
        Future<?> timer =
                Threads.after(nanosLeft(deadline), () -> callbacks.execute(() -> result.complete(late.apply(message))));
        return result.whenComplete((any, thrown) -> timer.cancel(false));
    }

    /** Starts the chain for {@link #await}. An interceptor that holds this thread past the deadline is interrupted. */
    CompletableFuture<Result<T, E>> startAwaited(
            Sending message, Function<Sending, CompletableFuture<Result<T, E>>> last, Deadline deadline) {
        if (isEmpty()) {
            return from(0, message, last);
        }
        TimedInterrupt interrupt = new TimedInterrupt(nanosLeft(deadline));
        CompletableFuture<Result<T, E>> result;
        boolean late;
        try {
            result = from(0, message, last);
        } finally {
            late = interrupt.cancel();
        }
        // What an interceptor made of our interrupt is not the outcome.
        return late ? new CompletableFuture<>() : result;
    }

    /** Null if the result is late. */
    @Nullable
    Result<T, E> await(CompletableFuture<Result<T, E>> result, Sending message, Deadline deadline) {
        try {
            return result.isDone() ? result.get() : result.get(nanosLeft(deadline), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            return null;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return result.getNow(Result.defect(new PublishFailure(message.messageId(), INTERRUPTED)));
        } catch (ExecutionException bug) {
            return Result.defect(bug);
        }
    }

    /** How much longer a caller waits for a result. */
    long nanosLeft(Deadline deadline) {
        return deadline.nanosLeft() + (isEmpty() ? LAST_RESORT_NANOS : GRACE_NANOS);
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
