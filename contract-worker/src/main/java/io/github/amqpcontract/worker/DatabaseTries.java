package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.handle.Thrown;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a handler's transaction, and says what its failure means for the message. An {@linkplain DatabaseOutages#isOutage
 * outage} postpones it. A {@linkplain DatabaseOutages#isConflict conflict} gets a few quick tries, and then follows the
 * queue's {@code Retry}. But timeouts postpone the message while none of the handler's transactions succeed, since the whole
 * database may be slow. Make one for each handler. Thread-safe.
 */
public final class DatabaseTries {
    private static final int TRIES_FOR_STALE_VERSION = 6;
    private static final int TRIES_FOR_TIMEOUT = 3;
    private static final int FIRST_TRY_ALONE = 3;
    private static final long FIRST_WAIT_MILLIS = 10;
    private static final long LONGEST_WAIT_FOR_TURN_MILLIS = 1000;

    /**
     * While a backlog keeps one row busy, a handler that has lost it would lose nearly every further try too. So later
     * tries run alone. Nobody waits long for a turn, or one slow handler would stop the others.
     */
    private final ReadWriteLock turns = new ReentrantReadWriteLock();

    private final SlowSpell spell = new SlowSpell();

    public DatabaseTries() {}

    /** The transaction must have rolled back unless it is Ok. What it throws is a Defect, and a postponement of its own stands. */
    @CheckReturnValue
    public Result<Void, HandlerError> run(Supplier<Result<Void, HandlerError>> transaction) {
        try {
            Lock turn = turns.readLock();
            boolean othersSucceed = false;
            for (int next = 2; ; next++) {
                long began = System.nanoTime();
                Result<Void, HandlerError> outcome = inTurn(turn, transaction);
                if (outcome.isOk()) {
                    spell.succeeded();
                }
                Throwable cause = causeOf(outcome);
                if (cause == null) {
                    return outcome;
                }
                if (!DatabaseOutages.isConflict(cause)) {
                    return DatabaseOutages.isOutage(cause) ? Handler.postpone(reason(cause), cause) : outcome;
                }
                boolean stale = DatabaseOutages.isStaleVersion(cause);
                boolean afterSuccess = !stale && spell.timedOut(began, System.nanoTime());
                if (next > (stale ? TRIES_FOR_STALE_VERSION : TRIES_FOR_TIMEOUT)) {
                    // A success during the last try does not count: the database may just have recovered.
                    return stale || othersSucceed || spell.losePatience(System.nanoTime())
                            ? Handler.retry(reason(cause), cause)
                            : Handler.postpone(reason(cause), cause);
                }
                othersSucceed |= afterSuccess;
                Thread.sleep(ThreadLocalRandom.current().nextLong(FIRST_WAIT_MILLIS << (next - 2)));
                turn = stale && next >= FIRST_TRY_ALONE ? turns.writeLock() : turns.readLock();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Handler.retry("the handler was interrupted before its transaction began", interrupted);
        }
    }

    private static Result<Void, HandlerError> inTurn(Lock turn, Supplier<Result<Void, HandlerError>> transaction)
            throws InterruptedException {
        boolean taken = turn.tryLock(LONGEST_WAIT_FOR_TURN_MILLIS, TimeUnit.MILLISECONDS);
        try {
            return Result.<HandlerError>ok().flatMap(none -> transaction.get());
        } finally {
            if (taken) {
                turn.unlock();
            }
        }
    }

    private static @Nullable Throwable causeOf(Result<Void, HandlerError> outcome) {
        if (outcome instanceof Result.Err<Void, HandlerError> failed) {
            HandlerError error = failed.error();
            return error == null || error.isPostponement()
                    ? null
                    : error.cause().orElse(null);
        }
        return outcome instanceof Result.Defect<Void, HandlerError> defect ? defect.cause() : null;
    }

    private static String reason(Throwable cause) {
        return "the database failed: " + Text.printable(Thrown.describe(cause));
    }
}
