package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.DatabaseOutages;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionExecution;

/**
 * The handler that runs on this thread, as Spring's transactions see it: its shares of the connection pools, and the
 * failures that its own result may hide. Belongs to that thread. Needs spring-tx.
 */
final class RunningHandler {
    private static final ThreadLocal<RunningHandler> CURRENT = new ThreadLocal<>();
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final IdentityHashMap<TransactionExecution, Semaphore> shares = new IdentityHashMap<>(2);
    private @Nullable Throwable failedRollback;
    private @Nullable Throwable abortedFor;
    private @Nullable Throwable thrownByMethod;

    private RunningHandler() {}

    static @Nullable RunningHandler current() {
        return CURRENT.get();
    }

    /** Runs a handler or a part of one, and postpones the message if it fails in an outage of the database. */
    static Result<Void, HandlerError> run(Supplier<Result<Void, HandlerError>> work) {
        RunningHandler outer = CURRENT.get();
        if (outer != null) {
            return outer.attempt(work);
        }
        RunningHandler handler = new RunningHandler();
        CURRENT.set(handler);
        try {
            return handler.attempt(work);
        } finally {
            CURRENT.remove();
            handler.shares.values().forEach(Semaphore::release);
        }
    }

    /** Waits for a share of the pool, unless a transaction around this one has one. */
    void begin(TransactionExecution transaction, Semaphore pool) {
        if (shares.containsValue(pool)) {
            return;
        }
        try {
            if (!pool.tryAcquire(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
                throw new CannotCreateTransactionException(
                        "Other handlers have held the pool's connections for " + LONGEST_WAIT.toSeconds() + " s");
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CannotCreateTransactionException("Interrupted while waiting for a connection", interrupted);
        }
        shares.put(transaction, pool);
    }

    void end(TransactionExecution transaction) {
        Semaphore pool = shares.remove(transaction);
        if (pool != null) {
            pool.release();
        }
    }

    /** The connection is dead, however the handler reports its trouble. */
    void rollbackFailed(Throwable failure) {
        failedRollback = failure;
    }

    /** Spring throws a rollback's failure in place of this one. */
    void methodThrew(Throwable failure) {
        thrownByMethod = failure;
    }

    /** We closed the connection for this cause, so what fails next only looks like an outage. */
    void aborted(Throwable cause) {
        abortedFor = cause;
    }

    private Result<Void, HandlerError> attempt(Supplier<Result<Void, HandlerError>> work) {
        failedRollback = null;
        abortedFor = null;
        thrownByMethod = null;
        return judged(work.get());
    }

    private Result<Void, HandlerError> judged(Result<Void, HandlerError> outcome) {
        if (outcome.isOk()
                || (outcome instanceof Result.Err<Void, HandlerError> failed
                        && failed.error().isPostponement())) {
            return outcome;
        }
        if (abortedFor != null) {
            return SpringOutages.isOutage(abortedFor)
                    ? postpone(abortedFor)
                    : Handler.retry(abortedFor.toString(), abortedFor);
        }
        Optional<Throwable> cause = outcome.match(none -> Optional.empty(), HandlerError::cause, Optional::of);
        if (failedRollback == null || cause.filter(DatabaseOutages::isConflict).isPresent()) {
            return cause.filter(SpringOutages::isOutage)
                    .map(RunningHandler::postpone)
                    .orElse(outcome);
        }
        // A query that runs out of time can end its session, and the rollback then fails as it would in an outage.
        return thrownByMethod != null && DatabaseOutages.isConflict(thrownByMethod)
                ? Result.defect(thrownByMethod)
                : postpone(failedRollback);
    }

    private static Result<Void, HandlerError> postpone(Throwable cause) {
        return Handler.postpone("the database failed: " + cause, cause);
    }
}
