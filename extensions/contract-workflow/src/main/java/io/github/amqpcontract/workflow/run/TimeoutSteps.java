package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.TaskSchedule;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.wire.Causation;
import io.github.amqpcontract.worker.DatabaseOutages;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.WorkflowEvent;
import io.github.amqpcontract.workflow.store.StoredInstance;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fires timeouts, each in a transaction of its own, so that one that fails takes no other with it. Thread-safe. */
final class TimeoutSteps<S> {
    private static final Logger LOG = LoggerFactory.getLogger(TimeoutSteps.class);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);
    private static final Retry BACKOFF = Retry.ttlBackoff().maxDelay(Duration.ofMinutes(5));

    private final RunnerParts<S> parts;
    private final DataSource dataSource;

    /** One bad deployment can fail a million timeouts. */
    private final TaskSchedule warnings = new TaskSchedule(Duration.ofSeconds(1));

    TimeoutSteps(RunnerParts<S> parts, DataSource dataSource) {
        this.parts = parts;
        this.dataSource = dataSource;
    }

    /** Does work of our own and commits, and gives up on a database that has fallen silent. */
    <V> V transact(Transaction.Work<V> work) throws SQLException {
        try (Transaction transaction = begin()) {
            V result = work.run(transaction.sql());
            transaction.finish();
            return result;
        }
    }

    /**
     * Takes the timeout's step, or puts it off if that fails. False if it is not due any more, or someone else has the instance.
     *
     * @param waits whether to wait for an instance that someone else has
     * @throws SQLException if the database is at fault, and the timeout is still due
     */
    boolean fire(String key, boolean waits) throws SQLException {
        StoredInstance stored;
        Result<Step<S>, String> taken;
        try (Transaction transaction = begin()) {
            Optional<StoredInstance> due = parts.rows().lockIfDue(transaction.sql(), key, waits);
            if (due.isEmpty()) {
                return false;
            }
            stored = due.get();
            taken = take(transaction, key, stored);
            if (taken.isOk()) {
                transaction.finish();
            }
        }
        if (taken instanceof Result.Ok<Step<S>, String> step) {
            parts.counts().add(WorkflowEvent.TIMED_OUT);
            if (step.value().isEnd()) {
                parts.counts().add(WorkflowEvent.ENDED);
            }
            parts.committed();
        } else {
            putOff(key, stored, taken);
        }
        return true;
    }

    private Result<Step<S>, String> take(Transaction transaction, String key, StoredInstance stored)
            throws SQLException {
        Result<S, String> read = parts.stateOf(stored);
        Result<Step<S>, String> taken = read.flatMap(parts.workflow()::stepOnTimeout);
        if (taken instanceof Result.Ok<Step<S>, String> step) {
            String before = Causation.swap(stored.causedBy());
            try {
                var origin = new StepWriter.Origin(key, read.getOrThrow(), true, stored.causedBy());
                parts.writer().write(transaction.connection(), transaction.sql(), origin, step.value());
                return taken;
            } catch (SQLException | RuntimeException failure) {
                if (DatabaseOutages.isOutage(failure)) {
                    throw failure;
                }
                taken = Result.defect(failure);
            } finally {
                Causation.swap(before);
            }
        }
        parts.counts().add(read.isOk() ? WorkflowEvent.FAILED : WorkflowEvent.UNREADABLE);
        return taken.recoverDefect(failure -> Result.defect(parts.masked(stored, failure)));
    }

    /** There is no dead-letter queue for a timeout, so it is tried until a deployment mends it or the instance moves on. */
    private void putOff(String key, StoredInstance stored, Result<Step<S>, String> failed) throws SQLException {
        String error = StoredText.line(failed.<Object>match(step -> step, reason -> reason, cause -> cause));
        Duration wait = BACKOFF.delayAfter(stored.failures() + 1);
        if (warnings.take()) {
            LOG.warn(
                    "A timeout of {} failed in the state {}, and is tried again in {} s. Listing that state shows which: {}",
                    parts.workflow(),
                    StoredText.line(stored.state()),
                    wait.toSeconds(),
                    error,
                    failed instanceof Result.Defect<?, ?> defect ? defect.cause() : null);
        }
        var unused = transact(sql -> {
            parts.rows().putOff(sql, key, stored.revision(), error, wait);
            return true;
        });
    }

    private Transaction begin() throws SQLException {
        Transaction transaction = Transaction.begin(dataSource);
        try {
            transaction.networkTimeout(LONGEST_SILENCE);
            SqlSession sql = transaction.sql();
            sql.dialect().beginOwnTransaction(sql);
            return transaction;
        } catch (SQLException | RuntimeException failure) {
            try (transaction) {
                throw failure;
            }
        }
    }
}
