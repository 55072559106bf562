package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.ValueList;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * The messages whose time has not come. They have a table of their own, so that no query of the outbox passes over
 * them, and they enter the outbox with no ordering key.
 */
public final class ScheduledRows {
    private static final String TABLE = "amqp_outbox_scheduled";
    private static final String MESSAGE_INDEX = TABLE + "_message";

    private ScheduledRows() {}

    public static void add(SqlSession sql, MessageRow message, Route<?> route, Instant due) throws SQLException {
        SchemaVersion.require(sql, SchemaVersion.SCHEDULING);
        sql.update(
                "INSERT INTO " + TABLE + " (" + MessageRow.COLUMNS + ", route_key, due_at) VALUES (?, ?, ?, ?, ?, ?, "
                        + sql.dialect().fromEpoch() + ")",
                // Rounded up to the millisecond, so that it is never early.
                message.valuesAnd(StoredText.escape(route.routingKey()), due.toEpochMilli() + 1));
    }

    /** Waits for a dispatcher that is moving the row, and may then no longer find it. */
    public static boolean cancel(SqlSession sql, Route<?> route, String messageId) throws SQLException {
        SchemaVersion.require(sql, SchemaVersion.SCHEDULING);
        List<Long> ids = sql.numbers(
                "SELECT id FROM " + sql.dialect().through(TABLE, MESSAGE_INDEX)
                        + " WHERE message_id = ? AND exchange = ? AND route_key = ? FOR UPDATE",
                StoredText.escape(messageId),
                StoredText.escape(route.exchange().name()),
                StoredText.escape(route.routingKey()));
        // In auto-commit the lock is gone already, so only a row that is deleted here was not sent.
        int deleted = 0;
        for (long id : ids) {
            deleted += sql.update("DELETE FROM " + TABLE + " WHERE id = ?", id);
        }
        return deleted > 0;
    }

    /** The rows whose time has come, to follow {@code FROM}. */
    public static String due(SqlSession sql) {
        return sql.dialect().through(TABLE, TABLE + "_due") + " WHERE due_at <= "
                + sql.dialect().now();
    }

    /** Moves the rows that have been due for longest into the outbox, and gives their number. Waits for nobody. */
    public static int moveDue(SqlSession sql, int most) throws SQLException {
        if (SchemaVersion.read(sql) < SchemaVersion.SCHEDULING) {
            return 0;
        }
        List<Long> locked =
                sql.numbers("SELECT id FROM " + due(sql) + " ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED", most);
        // A row that a cancel is waiting for is left to it.
        List<Long> ids = sql.dialect().lockIndexEntries(sql, TABLE, MESSAGE_INDEX, "message_id", locked);
        for (ValueList some : sql.ids(ids)) {
            sql.update(
                    "INSERT INTO amqp_outbox (" + MessageRow.COLUMNS + ", ordering_key, created_at) SELECT "
                            + MessageRow.COLUMNS + ", '', due_at FROM "
                            + sql.dialect().byPrimaryKey(TABLE) + " WHERE id "
                            + some.test(),
                    some);
        }
        sql.dialect().deleteLocked(sql, TABLE, "id", ids.toArray(Long[]::new));
        return ids.size();
    }
}
