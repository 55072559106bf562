package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.TransactionRunner;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.DatabaseOutages;
import io.github.amqpcontract.worker.DatabaseTries;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One handler's transactions: open the message's record, run the handler, complete the record, commit. Thread-safe. */
public final class HandlerTransaction {
    private static final String ABORTED = "25P02";

    private final TransactionRunner transactions;
    private final DatabaseTries tries = new DatabaseTries();

    public HandlerTransaction(TransactionRunner transactions) {
        this.transactions = transactions;
    }

    /** The user's code. */
    public interface Handling {
        Result<Void, HandlerError> on(Connection connection) throws Throwable;
    }

    /** Ok only after a commit, or for a message that was handled before. */
    public Result<Void, HandlerError> handle(HandledRecord record, Handling handler) {
        return tries.run(() -> transact(record, handler));
    }

    /**
     * As {@link #handle}. A batch whose handler returned Ok and whose transaction then failed is a Defect, which halves it.
     * A retry would use every message's attempts for the one that is to blame. So is a batch that ends in a conflict, which
     * may also be too large for its time.
     */
    public Result<Void, HandlerError> handleBatch(HandledRecord record, int size, Handling handler) {
        AtomicBoolean returnedOk = new AtomicBoolean();
        Result<Void, HandlerError> outcome = handle(record, connection -> {
            returnedOk.set(false);
            Result<Void, HandlerError> own = handler.on(connection);
            returnedOk.set(own != null && own.isOk());
            return own;
        });
        return size > 1
                        && outcome instanceof Result.Err<Void, HandlerError> failed
                        && failed.error() != null
                        && ((returnedOk.get() && !failed.error().isPostponement())
                                || DatabaseOutages.isConflict(
                                        failed.error().cause().orElse(null)))
                ? Result.defect(new SQLException(
                        failed.error().reason(), failed.error().cause().orElse(null)))
                : outcome;
    }

    private Result<Void, HandlerError> transact(HandledRecord record, Handling handler) {
        AtomicReference<Result<Void, HandlerError>> worked = new AtomicReference<>(Result.ok());
        try {
            return transactions.run(connection -> {
                Result<Void, HandlerError> outcome = work(connection, record, handler);
                worked.set(outcome);
                return outcome;
            });
        } catch (Exception failure) {
            // A timeout can end the session, and then the rollback fails as it would in an outage.
            Result<Void, HandlerError> outcome = Objects.requireNonNull(worked.get());
            return outcome.<Optional<Throwable>>match(
                            none -> Optional.empty(),
                            error -> Optional.ofNullable(error).flatMap(HandlerError::cause),
                            Optional::ofNullable)
                    .filter(DatabaseOutages::isConflict)
                    .map(timeout -> outcome)
                    .orElseGet(() -> postpone(failure));
        }
    }

    private Result<Void, HandlerError> work(Connection connection, HandledRecord record, Handling handler) {
        try {
            SqlSession sql = new SqlSession(connection);
            if (!record.open(sql)) {
                return Result.ok();
            }
            Result<Void, HandlerError> outcome = call(handler, connection);
            return outcome.isOk() ? complete(sql, record) : outcome;
        } catch (SQLException | RuntimeException failure) {
            // Our own statements are the same for every message, so this one is not to blame.
            return postpone(failure);
        }
    }

    private static Result<Void, HandlerError> call(Handling handler, Connection connection) {
        GuardedConnection guarded = new GuardedConnection(connection);
        try (guarded) {
            return guarded.judge(Objects.requireNonNull(handler.on(guarded.connection()), "the handler returned null"));
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    private Result<Void, HandlerError> complete(SqlSession sql, HandledRecord record) throws SQLException {
        if (Thread.currentThread().isInterrupted()) {
            // The worker has taken the message back, and its key may have moved on.
            return Handler.retry("the handler was interrupted, so its writes were rolled back");
        }
        // A framework has work of its own to do before the commit, such as flushing JPA's changes.
        Optional<Transaction.Work<Boolean>> withCommit =
                transactions instanceof DataSourceTransactions ? record.completionWithCommit(sql) : Optional.empty();
        try {
            // PostgreSQL answers the commit of a failed transaction with a rollback and no error. This fails first.
            return withCommit.orElse(record::complete).run(sql) ? Result.ok() : lost(null);
        } catch (SQLException failure) {
            if (ABORTED.equals(failure.getSQLState())) {
                return lost(failure);
            }
            if (DatabaseOutages.isConflict(failure) || withCommit.isPresent()) {
                // The handler may have used up the transaction's time, or broken a deferred constraint.
                return Result.defect(failure);
            }
            throw failure;
        }
    }

    private static Result<Void, HandlerError> lost(@Nullable SQLException failure) {
        return Handler.retry(
                "the handler returned Ok, but its transaction had been rolled back. Let an SQLException"
                        + " through, or roll back to a savepoint after it",
                failure);
    }

    /** The outcome when a statement of our own has failed. */
    public static Result<Void, HandlerError> postpone(Throwable failure) {
        return Handler.postpone("the database failed: " + StoredText.line(failure), failure);
    }
}
