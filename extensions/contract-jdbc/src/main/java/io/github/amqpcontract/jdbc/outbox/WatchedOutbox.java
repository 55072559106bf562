package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.client.watch.Outlook;
import io.github.amqpcontract.client.watch.Participant;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredTimes;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/**
 * A dispatcher's outbox, as a test that is watching sees it. A row that is parked or backing off is not outstanding, and nor
 * are those behind it.
 *
 * @param wake makes the dispatcher look at both of its tables now
 */
public record WatchedOutbox(DataSource source, Runnable wake) implements Participant {
    private static final int ROWS_SHOWN = 10;

    private static final StoredTimes SCHEDULED = new StoredTimes("amqp_outbox_scheduled", "id", "due_at", "1 = 1");
    private static final StoredTimes BACKING_OFF =
            new StoredTimes("amqp_outbox", "id", "due_at", "status = 'pending' AND holder IS NULL");

    /** It asks in the order in which a row moves, so that none slips through between two questions. */
    @Override
    public Outlook look() throws SQLException {
        Outlook outlook = Transaction.onTables(source, sql -> {
            List<Duration> times = new ArrayList<>();
            for (StoredTimes each : times(sql)) {
                each.untilNext(sql).ifPresent(times::add);
            }
            List<String> outstanding = new ArrayList<>();
            if (hasScheduling(sql)) {
                outstanding.addAll(describe(sql, "is due", ScheduledRows.due(sql)));
            }
            outstanding.addAll(describe(sql, "is not sent yet", sendable(sql)));
            return new Outlook(
                    outstanding, times.stream().min(Duration::compareTo).orElse(null));
        });
        if (!outlook.outstanding().isEmpty()) {
            wake.run();
        }
        return outlook;
    }

    private static String sendable(SqlSession sql) {
        return "amqp_outbox head WHERE status = 'pending' AND (holder IS NOT NULL OR due_at <= "
                + sql.dialect().now() + ") AND (ordering_key = '' OR NOT EXISTS (SELECT 1 FROM amqp_outbox ahead WHERE"
                + " ahead.status IN ('pending', 'parked') AND ahead.ordering_key = head.ordering_key"
                + " AND ahead.id < head.id))";
    }

    private static List<String> describe(SqlSession sql, String state, String rows) throws SQLException {
        return sql.query(
                "SELECT message_id, routing_key FROM " + rows + " ORDER BY id LIMIT ?",
                row -> "the outbox: message " + sql.dialect().text(row, "message_id") + " with key \""
                        + sql.dialect().text(row, "routing_key") + "\" " + state,
                ROWS_SHOWN);
    }

    @Override
    public void skip(Duration time) throws SQLException {
        Transaction.onTables(source, sql -> {
            for (StoredTimes each : times(sql)) {
                each.bringForward(sql, time);
            }
            return true;
        });
    }

    @Override
    public Object store() throws SQLException {
        return List.of("outbox", StoredTimes.locate(source));
    }

    private static List<StoredTimes> times(SqlSession sql) throws SQLException {
        return hasScheduling(sql) ? List.of(SCHEDULED, BACKING_OFF) : List.of(BACKING_OFF);
    }

    private static boolean hasScheduling(SqlSession sql) throws SQLException {
        return SchemaVersion.read(sql) >= SchemaVersion.SCHEDULING;
    }
}
