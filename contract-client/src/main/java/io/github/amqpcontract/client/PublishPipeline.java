package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.confirm.PendingPublish;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Deadline;
import java.util.concurrent.CompletableFuture;

/** A publish's way: interceptors, encoding, the publisher, and its outcome as a {@code Result}. */
record PublishPipeline(
        ConfirmedPublisher publisher,
        PublishDefaults defaults,
        Resending resending,
        Chain<Confirmed, ValidationError> interceptors) {
    private static final PublishOutcome STUCK =
            new PublishOutcome(Kind.TIMEOUT, "its time ran out in an interceptor", true);

    /** {@code awaited} says that the future stays with us, so that no user's code can run where it completes. */
    CompletableFuture<Result<Confirmed, ValidationError>> start(Sending message, Deadline deadline, boolean awaited) {
        boolean runsUsersCode = !awaited || !interceptors.steps().isEmpty();
        return interceptors.run(
                message,
                last -> send(last, deadline, runsUsersCode),
                deadline,
                () -> Result.defect(new PublishFailure(message.messageId(), STUCK)),
                publisher.completions());
    }

    private CompletableFuture<Result<Confirmed, ValidationError>> send(
            Sending message, Deadline deadline, boolean runsUsersCode) {
        Result<Encoded, ValidationError> encoding = message.encode(defaults);
        if (!(encoding instanceof Result.Ok<Encoded, ValidationError> valid)) {
            return CompletableFuture.completedFuture(encoding.map(Confirmed::new));
        }
        Confirmed confirmed = new Confirmed(valid.value());
        CompletableFuture<Result<Confirmed, ValidationError>> future = new CompletableFuture<>();
        PendingPublish pending = new PendingPublish(
                valid.value(),
                deadline,
                outcome -> future.complete(
                        outcome.isConfirmed()
                                ? Result.ok(confirmed)
                                : Result.defect(new PublishFailure(confirmed.messageId(), outcome))));
        publisher.publishFromCaller(pending.resent(resending).runningUsersCode(runsUsersCode));
        return future;
    }
}
