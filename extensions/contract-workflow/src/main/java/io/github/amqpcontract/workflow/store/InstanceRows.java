package io.github.amqpcontract.workflow.store;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.wire.MessageVersion;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The statements on one workflow's rows. Whoever changes a row holds its lock from before reading it, so steps take turns
 * and none has to be repeated. Steps and timeouts both lock it through its primary key, so they cannot deadlock. Immutable.
 */
public final class InstanceRows {
    private static final String TABLE = "amqp_workflow";
    private static final String ONE = " WHERE workflow = ? AND instance_key = ?";

    private final String workflow;

    public InstanceRows(String workflow) {
        this.workflow = StoredText.escape(workflow);
    }

    /** Reads a row, and waits for nobody. */
    public Optional<StoredInstance> read(SqlSession sql, String key) throws SQLException {
        return select(sql, key, "");
    }

    /** Locks a row, waiting for whoever has it. */
    public Optional<StoredInstance> lock(SqlSession sql, String key) throws SQLException {
        return select(sql, key, " FOR UPDATE");
    }

    /**
     * As {@link #lock}, but a key that has no row gets a blank one, for which a second start waits. The caller must then
     * write it or roll back.
     */
    public Optional<StoredInstance> lockOrReserve(SqlSession sql, String key) throws SQLException {
        String insert = "INSERT INTO " + TABLE + " (workflow, instance_key) VALUES (?, ?)";
        Optional<StoredInstance> found = Optional.empty();
        // The row that the insert met may have been pruned since.
        while (found.isEmpty()
                && !sql.dialect().insertCounted(sql, insert, "revision", workflow, StoredText.escape(key))) {
            found = lock(sql, key);
        }
        return found;
    }

    /** Locks a row if its timeout is still due. One that someone else has is waited for, or else left out. */
    public Optional<StoredInstance> lockIfDue(SqlSession sql, String key, boolean waits) throws SQLException {
        String locking = waits ? " FOR UPDATE" : " FOR UPDATE SKIP LOCKED";
        return select(sql, key, " AND NOT ended AND due_at <= " + sql.dialect().now() + locking);
    }

    /** Changes a row that this transaction has locked. */
    public void write(SqlSession sql, String key, RowChange change) throws SQLException {
        SqlDialect dialect = sql.dialect();
        String columns = "state = ?, state_version = ?, body = ?, ended = ?, revision = revision + 1";
        List<Object> values = new ArrayList<>();
        Collections.addAll(
                values,
                change.state(),
                MessageVersion.of(change.content()).orElseThrow(),
                change.content().body(),
                change.ended());
        if (change.entered()) {
            columns += ", entered_at = " + dialect.now();
        }
        RowChange.Due due = change.due();
        if (due != null) {
            Duration after = due.after();
            columns += ", failures = 0, last_error = '', caused_by = ?, due_at = "
                    + (after == null ? "NULL" : dialect.fromNow());
            values.add(StoredText.escape(due.causedBy()));
            if (after != null) {
                values.add(after);
            }
        }
        Collections.addAll(values, workflow, StoredText.escape(key));
        sql.update(
                dialect.pastSnapshot("UPDATE " + dialect.byPrimaryKey(TABLE) + " SET " + columns + ONE),
                values.toArray());
    }

    /** Notes why a timeout failed and when to try it again, unless the instance has changed meanwhile. */
    public void putOff(SqlSession sql, String key, long revision, String error, Duration wait) throws SQLException {
        SqlDialect dialect = sql.dialect();
        sql.update(
                "UPDATE " + dialect.byPrimaryKey(TABLE) + " SET revision = revision + 1, failures = failures + 1,"
                        + " last_error = ?, due_at = " + dialect.fromNow() + ONE + " AND revision = ?",
                StoredText.line(error),
                wait,
                workflow,
                StoredText.escape(key),
                revision);
    }

    /** The keys whose timeouts are due, the longest due first, each with its row's revision. */
    public Map<String, Long> due(SqlSession sql, int limit) throws SQLException {
        return due(sql, false, limit, "");
    }

    /** Deletes some of the ended instances that have been kept long enough, and gives their number. Waits for nobody. */
    public int prune(SqlSession sql, int limit) throws SQLException {
        Set<String> keys = due(sql, true, limit, " FOR UPDATE SKIP LOCKED").keySet();
        sql.updateEach(
                "DELETE FROM " + TABLE + ONE,
                keys.stream()
                        .map(key -> new Object[] {workflow, StoredText.escape(key)})
                        .toList());
        return keys.size();
    }

    /** How long it is until the earliest timeout that is not due yet. */
    public Optional<Duration> untilNextTimeout(SqlSession sql) throws SQLException {
        SqlDialect dialect = sql.dialect();
        List<Duration> next = sql.query(
                "SELECT " + dialect.readable("due_at") + " AS due, " + dialect.readable(dialect.now()) + " AS asked"
                        + byDueTime(dialect, false, ">", 1),
                row -> Duration.between(dialect.instant(row, "asked"), dialect.instant(row, "due")),
                workflow);
        return next.stream().findFirst();
    }

    /** Changes every row as if this time had passed, for a test. */
    public void makeOlder(SqlSession sql, Duration time) throws SQLException {
        SqlDialect dialect = sql.dialect();
        sql.update(
                "UPDATE " + dialect.byPrimaryKey(TABLE) + " SET due_at = " + dialect.after("due_at") + ", entered_at = "
                        + dialect.after("entered_at") + " WHERE workflow = ?",
                time.negated(),
                time.negated(),
                workflow);
    }

    private static String byDueTime(SqlDialect dialect, boolean ended, String comparison, int limit) {
        return " FROM " + dialect.through(TABLE, "amqp_workflow_due") + " WHERE ended = " + ended
                + " AND workflow = ? AND due_at " + comparison + " " + dialect.now() + " ORDER BY "
                + dialect.indexOrder("ended, workflow", "due_at") + " LIMIT " + limit;
    }

    private Map<String, Long> due(SqlSession sql, boolean ended, int limit, String locking) throws SQLException {
        SqlDialect dialect = sql.dialect();
        Map<String, Long> revisions = new LinkedHashMap<>();
        sql.query(
                        "SELECT instance_key, revision" + byDueTime(dialect, ended, "<=", limit) + locking,
                        row -> Map.entry(
                                StoredText.unescape(dialect.text(row, "instance_key")), row.getLong("revision")),
                        workflow)
                .forEach(row -> revisions.put(row.getKey(), row.getValue()));
        return revisions;
    }

    private Optional<StoredInstance> select(SqlSession sql, String key, String rest) throws SQLException {
        SqlDialect dialect = sql.dialect();
        List<StoredInstance> found = sql.query(
                dialect.pastSnapshot("SELECT state, state_version, body, ended, revision, caused_by, failures FROM "
                        + dialect.byPrimaryKey(TABLE) + ONE + rest),
                row -> new StoredInstance(
                        dialect.text(row, "state"),
                        MessageVersion.stamp(Encoded.builder("", ""), row.getInt("state_version"))
                                .body(row.getBytes("body"))
                                .build(),
                        row.getBoolean("ended"),
                        row.getLong("revision"),
                        StoredText.unescape(dialect.text(row, "caused_by")),
                        row.getInt("failures")),
                workflow,
                StoredText.escape(key));
        return found.stream().findFirst();
    }
}
