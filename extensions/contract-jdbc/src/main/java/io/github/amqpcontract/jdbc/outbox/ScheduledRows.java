package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.ValueList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The messages whose time has not come. They have a table of their own, so that no query of the outbox passes over
 * them. Each joins its key's order when it is moved into the outbox.
 */
public final class ScheduledRows {
    private static final String TABLE = "amqp_outbox_scheduled";
    private static final String DUE_INDEX = TABLE + "_due";
    private static final String MESSAGE_INDEX = TABLE + "_message";

    private record DueRow(long id, String key) {}

    private ScheduledRows() {}

    /** One whose time is past waits only if it would overtake earlier ones of its key, which no dispatcher has moved yet. */
    static boolean addIfItMustWait(SqlSession sql, NewRow row) throws SQLException {
        NewRow.Schedule schedule = row.schedule();
        if (schedule == null || (schedule.past() && !hasEarlier(sql, row.key(), schedule.dueMillis()))) {
            return false;
        }
        add(sql, row, schedule);
        return true;
    }

    private static boolean hasEarlier(SqlSession sql, String key, long dueMillis) throws SQLException {
        if (key.equals(OrderingKeys.NONE) || SchemaVersion.read(sql) < SchemaVersion.ORDERED_SCHEDULING) {
            return false;
        }
        String query = "SELECT id FROM " + sql.dialect().through(TABLE, DUE_INDEX) + " WHERE due_at <= "
                + sql.dialect().fromEpoch() + " AND ordering_key = ? LIMIT 1";
        return !sql.numbers(query, dueMillis, key).isEmpty();
    }

    private static void add(SqlSession sql, NewRow row, NewRow.Schedule schedule) throws SQLException {
        boolean keyed = !row.key().equals(OrderingKeys.NONE);
        SchemaVersion.require(sql, keyed ? SchemaVersion.ORDERED_SCHEDULING : SchemaVersion.SCHEDULING);
        String routeKey = StoredText.escape(schedule.routeKey());
        long due = schedule.dueMillis();
        sql.update(
                "INSERT INTO " + TABLE + " (" + MessageRow.COLUMNS + ", route_key, due_at"
                        + (keyed ? ", ordering_key" : "") + ") VALUES (?, ?, ?, ?, ?, ?, "
                        + sql.dialect().fromEpoch() + (keyed ? ", ?)" : ")"),
                keyed
                        ? row.message().valuesAnd(routeKey, due, row.key())
                        : row.message().valuesAnd(routeKey, due));
    }

    /**
     * Waits for a dispatcher that is moving the row, and may then no longer find it. Those who cancel one id take turns
     * first. If both went on to schedule it again, they would otherwise leave two messages, or deadlock over InnoDB's gaps.
     */
    public static boolean cancel(SqlSession sql, Route<?> route, String messageId) throws SQLException {
        SchemaVersion.require(sql, SchemaVersion.SCHEDULING);
        SqlDialect dialect = sql.dialect();
        dialect.lockOrderingKey(sql, OrderingKeys.forCancelling(messageId));
        List<Long> ids = sql.numbers(
                dialect.pastSnapshot("SELECT id FROM " + dialect.through(TABLE, MESSAGE_INDEX)
                        + " WHERE message_id = ? AND exchange = ? AND route_key = ? FOR UPDATE"),
                StoredText.escape(messageId),
                StoredText.escape(route.exchange().name()),
                StoredText.escape(route.routingKey()));
        // In auto-commit the lock is gone already, so only a row that is deleted here was not sent.
        int deleted = 0;
        for (long id : ids) {
            deleted += sql.update(dialect.pastSnapshot("DELETE FROM " + TABLE + " WHERE id = ?"), id);
        }
        return deleted > 0;
    }

    /** The rows whose time has come, to follow {@code FROM}. */
    public static String due(SqlSession sql) {
        return sql.dialect().through(TABLE, DUE_INDEX) + " WHERE due_at <= "
                + sql.dialect().now();
    }

    /**
     * Moves the rows that have been due for longest into the outbox, and gives their number. It waits for nobody, so it
     * locks no ordering key: a message is in no order with one whose transaction is open while it is moved.
     */
    public static int moveDue(SqlSession sql, int most) throws SQLException {
        int version = SchemaVersion.read(sql);
        if (version < SchemaVersion.SCHEDULING) {
            return 0;
        }
        SqlDialect dialect = sql.dialect();
        String key = version < SchemaVersion.ORDERED_SCHEDULING ? "''" : "ordering_key";
        List<Long> ids = lockInOrder(
                sql,
                sql.query(
                        "SELECT id, " + key + " AS row_key FROM " + due(sql) + " ORDER BY due_at, id LIMIT ?",
                        row -> new DueRow(row.getLong("id"), dialect.text(row, "row_key")),
                        most));
        for (ValueList some : sql.ids(ids)) {
            sql.update(
                    "INSERT INTO amqp_outbox (" + MessageRow.COLUMNS + ", ordering_key, created_at) SELECT "
                            + MessageRow.COLUMNS + ", " + key + ", due_at FROM " + dialect.byPrimaryKey(TABLE)
                            + " WHERE id " + some.test() + " ORDER BY due_at, id",
                    some);
        }
        dialect.deleteLocked(sql, TABLE, "id", ids.toArray(Long[]::new));
        return ids.size();
    }

    /** A row that another dispatcher or a cancel has, or is waiting for, is left to it. So are its key's later rows. */
    private static List<Long> lockInOrder(SqlSession sql, List<DueRow> rows) throws SQLException {
        List<Long> locked = new ArrayList<>();
        for (ValueList some : sql.ids(rows.stream().map(DueRow::id).toList())) {
            locked.addAll(sql.numbers(
                    "SELECT id FROM " + sql.dialect().byPrimaryKey(TABLE) + " WHERE id " + some.test()
                            + " FOR UPDATE SKIP LOCKED",
                    some));
        }
        Set<Long> ours = Set.copyOf(sql.dialect().lockIndexEntries(sql, TABLE, MESSAGE_INDEX, "message_id", locked));
        Set<String> heldBack = new HashSet<>();
        List<Long> ids = new ArrayList<>();
        for (DueRow row : rows) {
            if (ours.contains(row.id()) && !heldBack.contains(row.key())) {
                ids.add(row.id());
            } else if (!row.key().equals(OrderingKeys.NONE)) {
                heldBack.add(row.key());
            }
        }
        return ids;
    }
}
