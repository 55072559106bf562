package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.async.AsyncMiddleware;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One attempt at a message whose handler and middleware all end later than their calls. */
public final class AsyncAttempt {
    /** As {@link HandlerPipeline.LastStep}. */
    public interface Step {
        CompletableFuture<Result<Void, HandlerError>> start(
                Delivery<Object> delivery, CompletionStage<?> cancelled, Limits limits, AtomicReference<Encoded> reply);
    }

    private final HandlerPipeline pipeline;
    private final Limits limits;
    private final AtomicReference<Encoded> reply = new AtomicReference<>();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

    /** The pipeline must be {@linkplain HandlerPipeline#holdsNoThread() one that holds no thread}. */
    public AsyncAttempt(HandlerPipeline pipeline, Limits limits) {
        this.pipeline = pipeline;
        this.limits = limits;
    }

    /** Once only. */
    public CompletableFuture<AttemptOutcome> start(Delivery<Object> delivery) {
        return startAt(0, delivery).thenApply(result -> pipeline.outcomeOf(delivery, result, reply));
    }

    /** Asks it to end early. This may run users' code. */
    public void cancel() {
        cancelled.complete(true);
    }

    private CompletableFuture<Result<Void, HandlerError>> startAt(int index, Delivery<Object> delivery) {
        try {
            List<Middleware<Object>> chain = pipeline.middleware();
            CompletableFuture<Result<Void, HandlerError>> started = index == chain.size()
                    ? Objects.requireNonNull(pipeline.last().async()).start(delivery, cancelled, limits, reply)
                    : ((AsyncMiddleware<Object>) chain.get(index))
                            .start(delivery, cancelled, next -> passOn(index + 1, delivery, next));
            return started.handle((result, thrown) -> thrown == null
                    ? HandlerPipeline.checked(result)
                    : Result.defect(
                            thrown instanceof CompletionException && thrown.getCause() != null
                                    ? thrown.getCause()
                                    : thrown));
        } catch (Throwable thrown) {
            return CompletableFuture.completedFuture(Result.defect(thrown));
        }
    }

    @SuppressWarnings("ReferenceEquality") // only the very payload that was validated may skip the check
    private CompletableFuture<Result<Void, HandlerError>> passOn(
            int index, Delivery<Object> given, @Nullable Delivery<Object> next) {
        Result<Delivery<Object>, HandlerError> checked =
                next != null && next.payload() == given.payload() ? Result.ok(next) : pipeline.revalidated(next);
        return checked instanceof Result.Ok<Delivery<Object>, HandlerError> valid
                ? startAt(index, valid.value())
                : CompletableFuture.completedFuture(checked.flatMap(none -> Result.ok()));
    }
}
