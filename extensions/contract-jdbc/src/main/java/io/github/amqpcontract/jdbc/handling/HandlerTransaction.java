package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.TransactionalHandler;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A message's transaction: open its record, run the handler, complete the record, commit. */
public final class HandlerTransaction {
    private static final String ABORTED = "25P02";

    private HandlerTransaction() {}

    /** Ok only after a commit, or for a message that was handled before. */
    public static <T> Result<Void, HandlerError> handle(
            DataSource source, HandledRecord record, Delivery<T> delivery, TransactionalHandler<T> handler) {
        try (Transaction transaction = Transaction.begin(source)) {
            if (!record.open(transaction.sql())) {
                return Result.ok();
            }
            Result<Void, HandlerError> outcome = call(handler, delivery, transaction.connection());
            return outcome.isOk() ? commit(transaction, record) : rollBack(transaction.connection(), outcome);
        } catch (SQLException failure) {
            // Our own statements are the same for every message, so this one is not to blame.
            return postpone(failure);
        } catch (RuntimeException failure) {
            // Pools throw these too, when they cannot start.
            return source == null ? Result.defect(failure) : postpone(failure);
        }
    }

    private static <T> Result<Void, HandlerError> call(
            TransactionalHandler<T> handler, Delivery<T> delivery, Connection connection) {
        GuardedConnection guarded = new GuardedConnection(connection);
        try (guarded) {
            Result<Void, HandlerError> outcome =
                    Objects.requireNonNull(handler.handle(delivery, guarded.connection()), "the handler returned null");
            return guarded.misuse().map(Result::<Void, HandlerError>defect).orElse(outcome);
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    private static Result<Void, HandlerError> commit(Transaction transaction, HandledRecord record)
            throws SQLException {
        if (Thread.currentThread().isInterrupted()) {
            // The worker has taken the message back, and its key may have moved on.
            return Handler.retry("the handler was interrupted, so its writes were rolled back");
        }
        try {
            // PostgreSQL answers the commit of a failed transaction with a rollback and no error. This would fail
            // first.
            if (!record.complete(transaction.sql())) {
                return lost(null);
            }
        } catch (SQLException failure) {
            if (ABORTED.equals(failure.getSQLState())) {
                return lost(failure);
            }
            throw failure;
        }
        try {
            transaction.commit();
            return Result.ok();
        } catch (SQLException failure) {
            // Deferred constraints and triggers speak up here.
            return rollBack(transaction.connection(), Result.defect(failure));
        }
    }

    private static Result<Void, HandlerError> lost(@Nullable SQLException failure) {
        return TransientFailures.isTransient(failure)
                ? postpone(Objects.requireNonNull(failure))
                : Handler.retry(
                        "the handler returned Ok, but its transaction had been rolled back. Let an SQLException"
                                + " through, or roll back to a savepoint after it",
                        failure);
    }

    private static Result<Void, HandlerError> rollBack(Connection connection, Result<Void, HandlerError> outcome)
            throws SQLException {
        Optional<Throwable> cause = outcome.match(
                none -> Optional.empty(),
                error -> Optional.ofNullable(error).flatMap(HandlerError::cause),
                Optional::ofNullable);
        if (cause.filter(TransientFailures::isTransient).isPresent()) {
            return postpone(cause.get());
        }
        // On a dead connection this fails, which postpones the message however the handler reported its trouble.
        connection.rollback();
        return outcome;
    }

    private static Result<Void, HandlerError> postpone(Throwable failure) {
        return Handler.postpone("the database failed: " + StoredText.line(failure), failure);
    }
}
