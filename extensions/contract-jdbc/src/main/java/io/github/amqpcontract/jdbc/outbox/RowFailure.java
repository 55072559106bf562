package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.util.Optional;

/** Why a row did not go out, and whose fault that is. */
record RowFailure(Blame blame, String reason) {
    enum Blame {
        /** It would fail however well the broker was. Only this leads to parking. */
        MESSAGE,
        /** An outage. A nack counts as one: a queue that is down gives the same answer as one that is full. */
        BROKER,
        /** The broker closed a channel over one of several messages, and did not say which. */
        UNKNOWN
    }

    static Optional<RowFailure> of(Result<?, ?> publish) {
        if (publish instanceof Result.Err<?, ?> invalid) {
            return Optional.of(new RowFailure(Blame.MESSAGE, StoredText.line(invalid.error())));
        }
        if (publish instanceof Result.Defect<?, ?> defect) {
            return Optional.of(
                    defect.cause() instanceof PublishFailure failure
                            ? new RowFailure(blame(failure), StoredText.line(failure.getMessage()))
                            : new RowFailure(blame(defect.cause()), StoredText.line(defect.cause())));
        }
        return Optional.empty();
    }

    /** Running short of memory or threads is our own outage. */
    private static Blame blame(Throwable thrown) {
        return thrown instanceof OutOfMemoryError ? Blame.BROKER : Blame.MESSAGE;
    }

    private static Blame blame(PublishFailure failure) {
        if (failure.reason() == PublishFailure.Reason.REFUSED) {
            return failure.maybeDelivered() ? Blame.UNKNOWN : Blame.MESSAGE;
        }
        return failure.reason() == PublishFailure.Reason.UNROUTABLE ? Blame.MESSAGE : Blame.BROKER;
    }
}
