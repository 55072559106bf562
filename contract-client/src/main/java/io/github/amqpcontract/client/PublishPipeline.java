package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.confirm.CallbackExecutor;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.confirm.PendingPublish;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.Migrations;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.sensitive.SensitiveValues;
import io.github.amqpcontract.wire.DelayNames;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A publish's way: interceptors, encoding, the publisher, and its outcome as a {@code Result}.
 *
 * @param callbacks completes the futures that users get
 * @param awaited completes those that only the interceptors of a blocking call get
 * @param repair asks for the topology to be declared again, and does not block
 */
record PublishPipeline(
        ConfirmedPublisher publisher,
        PublishDefaults defaults,
        Resending resending,
        InterceptorChain<Confirmed, ValidationError> interceptors,
        CallbackExecutor callbacks,
        CallbackExecutor awaited,
        Migrations migrations,
        Runnable repair) {
    private static final PublishOutcome IN_INTERCEPTOR =
            new PublishOutcome(Kind.TIMEOUT, "its time ran out in an interceptor", true);
    private static final PublishOutcome UNREPORTED =
            new PublishOutcome(Kind.TIMEOUT, "its time ran out before a confirm came", true);
    private static final PublishOutcome NOT_BEGUN =
            new PublishOutcome(Kind.TIMEOUT, "its time ran out before it could be sent", false);
    private static final PublishOutcome NO_QUEUE_WHEN_DUE = new PublishOutcome(
            Kind.UNROUTABLE,
            "no queue of the contract would take it when it is due. If its subscribers are declared elsewhere, say"
                    + " externalConsumers()",
            false);
    private static final PublishOutcome NO_LEVEL = new PublishOutcome(
            Kind.UNROUTABLE,
            "a queue in which it would wait is missing. Either nothing has declared its route with so long a delay, or"
                    + " the queue was deleted with its messages, as an expires policy does",
            false);

    CompletableFuture<Result<Confirmed, ValidationError>> start(Sending message, Deadline deadline) {
        return interceptors.start(
                message,
                last -> send(last, deadline, callbacks),
                deadline,
                late -> failed(late, IN_INTERCEPTOR),
                callbacks);
    }

    /** The future is for {@link #await} alone. With no interceptors, no user's code can run where it completes. */
    CompletableFuture<Result<Confirmed, ValidationError>> startAwaited(Sending message, Deadline deadline) {
        if (!interceptors.isEmpty() && interceptors.nanosLeft(deadline) <= 0) {
            // Earlier messages of its batch have used up the time.
            return CompletableFuture.completedFuture(failed(message, NOT_BEGUN));
        }
        return interceptors.startAwaited(
                message, last -> send(last, deadline, interceptors.isEmpty() ? null : awaited), deadline);
    }

    Result<Confirmed, ValidationError> await(
            CompletableFuture<Result<Confirmed, ValidationError>> started, Sending message, Deadline deadline) {
        Result<Confirmed, ValidationError> result = interceptors.await(started, message, deadline);
        return result != null ? result : failed(message, interceptors.isEmpty() ? UNREPORTED : IN_INTERCEPTOR);
    }

    private static Result<Confirmed, ValidationError> failed(Sending message, PublishOutcome outcome) {
        return Result.defect(new PublishFailure(message.messageId(), outcome));
    }

    private CompletableFuture<Result<Confirmed, ValidationError>> send(
            Sending message, Deadline deadline, @Nullable CallbackExecutor completeOn) {
        Result<Encoded, ValidationError> encoding = message.encode(defaults);
        if (!(encoding instanceof Result.Ok<Encoded, ValidationError> valid)) {
            return CompletableFuture.completedFuture(encoding.map(Confirmed::new));
        }
        Encoded encoded = valid.value();
        if (defaults.conventions().wouldBeHeldForEver(encoded)) {
            return CompletableFuture.completedFuture(failed(message, NO_QUEUE_WHEN_DUE));
        }
        CompletableFuture<Result<Confirmed, ValidationError>> future = new CompletableFuture<>();
        PendingPublish pending = new PendingPublish(encoded, deadline, outcome -> {
            long hold = outcome.isConfirmed() ? migrations.nanosToHoldConfirm(encoded) : 0;
            Result<Confirmed, ValidationError> result = outcome.isConfirmed()
                    ? Result.ok(new Confirmed(encoded))
                    : Result.defect(failure(encoded, outcome));
            if (hold <= 0) {
                future.complete(result);
            } else {
                Executor executor = completeOn == null ? Runnable::run : completeOn;
                // A confirmed publish must not run out of time.
                Threads.after(
                        Math.min(hold, deadline.nanosLeft() / 2),
                        () -> executor.execute(() -> future.complete(result)));
            }
        });
        publisher.publishFromCaller(pending.resent(resending).reportedOn(completeOn));
        return future;
    }

    private PublishFailure failure(Encoded message, PublishOutcome outcome) {
        boolean levelMissing = outcome.kind() == Kind.UNROUTABLE && DelayNames.isEntrance(message.exchange());
        if (levelMissing) {
            repair.run();
        }
        return new PublishFailure(
                message.messageId().orElseThrow(), levelMissing ? NO_LEVEL : masked(outcome, message));
    }

    /** The broker's objections quote the routing key, which can be made from a sensitive value. */
    private static PublishOutcome masked(PublishOutcome outcome, Encoded message) {
        if (outcome.kind() != Kind.UNROUTABLE && outcome.kind() != Kind.REFUSED) {
            return outcome;
        }
        String detail = SensitiveValues.of(SensitivePaths.NONE, message).mask(outcome.detail());
        return new PublishOutcome(outcome.kind(), detail, outcome.maybeDelivered());
    }
}
