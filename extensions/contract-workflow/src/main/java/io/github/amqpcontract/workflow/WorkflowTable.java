package io.github.amqpcontract.workflow;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.sql.DataSource;

/**
 * Shows where the instances of all workflows in a database stand. It only reads, and needs none of the workflows' classes.
 * Tables that have not been upgraded for workflows have no instances. No method gives an Err. Immutable and thread-safe.
 */
public final class WorkflowTable {
    private final DataSource dataSource;

    private WorkflowTable(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /** Nothing is opened yet. */
    public static WorkflowTable of(DataSource dataSource) {
        return new WorkflowTable(dataSource);
    }

    /** Each state that has instances, by workflow, and the waiting before the ended. The more instances, the longer it takes. */
    @CheckReturnValue
    public Result<List<StateCount>, Void> counts() {
        return read(sql -> count(sql, ""));
    }

    /** As {@link #counts()}, for one workflow. */
    @CheckReturnValue
    public Result<List<StateCount>, Void> counts(String workflow) {
        return read(sql -> count(sql, " WHERE ended IN (FALSE, TRUE) AND workflow = ?", StoredText.escape(workflow)));
    }

    /** The instances that have been in this state for at least this long, the oldest first, and at most this many. */
    @CheckReturnValue
    public Result<List<WorkflowInstance>, Void> oldest(String workflow, String state, Duration age, int limit) {
        if (workflow == null || state == null || limit < 0) {
            return Result.defect(new IllegalArgumentException("Give a workflow, a state and a limit of zero or more."));
        }
        if (age == null || age.isNegative() || age.compareTo(SqlSession.LONGEST) > 0) {
            return Result.defect(
                    new IllegalArgumentException("The age is " + age + ". It must be from zero to 100 years."));
        }
        return read(sql -> {
            SqlDialect dialect = sql.dialect();
            String query = "SELECT instance_key, state, ended, last_error, " + dialect.readable("due_at") + " AS due, "
                    + times(dialect, "entered_at")
                    + " WHERE ended = ? AND workflow = ? AND state = ? AND entered_at <= " + dialect.fromNow()
                    + " ORDER BY " + dialect.indexOrder("ended, workflow, state", "entered_at") + " LIMIT ?";
            List<WorkflowInstance> found = new ArrayList<>();
            for (boolean ended : List.of(false, true)) {
                found.addAll(sql.query(
                        query,
                        row -> new WorkflowInstance(dialect, row),
                        ended,
                        StoredText.escape(workflow),
                        StoredText.escape(state),
                        age.negated(),
                        limit));
            }
            return found.stream()
                    .sorted(Comparator.comparing(WorkflowInstance::since))
                    .limit(limit)
                    .toList();
        });
    }

    private static List<StateCount> count(SqlSession sql, String which, Object... values) throws SQLException {
        SqlDialect dialect = sql.dialect();
        String query = "SELECT ended, workflow, state, COUNT(*) AS instances, " + times(dialect, "MIN(entered_at)")
                + which + " GROUP BY ended, workflow, state";
        return sql.query(query, row -> new StateCount(dialect, row), values).stream()
                .sorted(Comparator.comparing(StateCount::workflow)
                        .thenComparing(StateCount::isEnded)
                        .thenComparing(StateCount::state))
                .toList();
    }

    /** The last columns of both queries, and their table. */
    private static String times(SqlDialect dialect, String since) {
        return dialect.readable(since) + " AS since, " + dialect.readable(dialect.now()) + " AS read_at FROM "
                + dialect.through("amqp_workflow", "amqp_workflow_state");
    }

    private <T> Result<List<T>, Void> read(Transaction.Work<List<T>> query) {
        return Transaction.attempt(
                dataSource, sql -> SchemaVersion.read(sql) < SchemaVersion.WORKFLOWS ? List.of() : query.run(sql));
    }
}
