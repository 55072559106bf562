package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** How rows enter the outbox and leave it. */
public final class OutboxStatements {
    private static final int PRUNED_AT_ONCE = 2000;

    /** What one turn of pruning did. */
    public record Pruned(int rows, boolean more) {}

    private OutboxStatements() {}

    /** The table, for a statement that names rows by their ids. */
    public static String byId(SqlSession sql) {
        return sql.dialect().byPrimaryKey("amqp_outbox");
    }

    /** The table, for a statement about the pending or the parked rows. */
    public static String byStatus(SqlSession sql) {
        return sql.dialect().through("amqp_outbox", "amqp_outbox_status");
    }

    /**
     * Writes messages. A row's id is drawn on insert but seen on commit, so a later id could show first. The key's lock,
     * taken before the id and held until the transaction ends, makes one key's ids rise in the order of their commits.
     * All callers lock in sorted order, so that two of these calls cannot deadlock with each other.
     */
    public static void add(SqlSession sql, List<NewRow> rows) throws SQLException {
        SortedSet<String> keys = new TreeSet<>();
        List<Object[]> due = new ArrayList<>();
        for (NewRow row : rows) {
            if (!ScheduledRows.addIfItMustWait(sql, row)) {
                keys.add(row.key());
                due.add(row.message().valuesAnd(row.key()));
            }
        }
        keys.remove(OrderingKeys.NONE);
        sql.dialect()
                .insertUnderKeys(
                        sql,
                        List.copyOf(keys),
                        "INSERT INTO amqp_outbox (" + MessageRow.COLUMNS + ", ordering_key) VALUES (?, ?, ?, ?, ?, "
                                + sql.dialect().inCurrentSchema("amqp_outbox", "?") + ")",
                        due);
    }

    /** Deletes some of the rows that were sent this long ago, and some key locks that nobody holds. Waits for nobody. */
    public static Pruned prune(SqlSession sql, Duration age) throws SQLException {
        SqlDialect dialect = sql.dialect();
        List<Long> sent = sql.numbers(
                "SELECT id FROM " + dialect.through("amqp_outbox", "amqp_outbox_sent")
                        + " WHERE status = 'sent' AND sent_at <= " + dialect.fromNow()
                        + " ORDER BY " + dialect.indexOrder("status", "sent_at") + " LIMIT ? FOR UPDATE SKIP LOCKED",
                age.negated(),
                PRUNED_AT_ONCE);
        dialect.deleteLocked(sql, "amqp_outbox", "id", sent.toArray(Long[]::new));
        List<String> keys = sql.query(
                "SELECT ordering_key FROM amqp_outbox_key ORDER BY ordering_key LIMIT ? FOR UPDATE SKIP LOCKED",
                row -> dialect.text(row, "ordering_key"),
                PRUNED_AT_ONCE);
        dialect.deleteLocked(sql, "amqp_outbox_key", "ordering_key", keys.toArray(String[]::new));
        return new Pruned(sent.size(), Math.max(sent.size(), keys.size()) == PRUNED_AT_ONCE);
    }
}
