package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.jdbc.outbox.ScheduledRows;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.ValueList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an outbox had not sent at one moment. Immutable. */
public final class Backlog {
    private final long pending;
    private final long parked;
    private final @Nullable OutboxRow oldest;

    private record Tally(boolean parked, long rows, long firstId) {}

    private Backlog(long pending, long parked, @Nullable OutboxRow oldest) {
        this.pending = pending;
        this.parked = parked;
        this.oldest = oldest;
    }

    static Backlog read(SqlSession sql) throws SQLException {
        List<Tally> tallies = sql.query(
                "SELECT FALSE, COUNT(*), MIN(id) FROM amqp_outbox WHERE status = 'pending' UNION ALL"
                        + " SELECT TRUE, COUNT(*), MIN(id) FROM amqp_outbox WHERE status = 'parked'",
                row -> new Tally(row.getBoolean(1), row.getLong(2), row.getLong(3)));
        List<Long> firstIds = tallies.stream()
                .filter(tally -> tally.rows > 0)
                .map(Tally::firstId)
                .toList();
        List<OutboxRow> first = new ArrayList<>();
        for (ValueList ids : sql.ids(firstIds)) {
            first.addAll(OutboxRow.select(sql, "amqp_outbox WHERE id " + ids.test() + " ORDER BY id", ids));
        }
        long overdue = 0;
        if (SchemaVersion.read(sql) >= SchemaVersion.SCHEDULING) {
            overdue = sql.numbers("SELECT COUNT(*) FROM " + ScheduledRows.due(sql))
                    .get(0);
            first.addAll(OutboxRow.select(
                    sql,
                    "(SELECT 0 AS id, message_id, exchange, routing_key, '' AS ordering_key, 'pending' AS status,"
                            + " 0 AS failures, NULL AS last_error, due_at AS created_at FROM " + ScheduledRows.due(sql)
                            + " ORDER BY due_at LIMIT 1) overdue"));
        }
        return new Backlog(
                count(tallies, false) + overdue,
                count(tallies, true),
                first.stream().min(Comparator.comparing(OutboxRow::addedAt)).orElse(null));
    }

    private static long count(List<Tally> tallies, boolean parked) {
        return tallies.stream()
                .filter(tally -> tally.parked == parked)
                .mapToLong(Tally::rows)
                .sum();
    }

    /** The rows that wait for their turn, for a confirm, for a retry, or behind a parked row. A scheduled one counts once it is due. */
    public long pending() {
        return pending;
    }

    /** The rows that stay until they are released or discarded. */
    public long parked() {
        return parked;
    }

    /** The row that was added first, whether pending or parked. Its {@link OutboxRow#age()} is the figure to alert on. */
    public Optional<OutboxRow> oldest() {
        return Optional.ofNullable(oldest);
    }

    @Override
    public String toString() {
        return "Backlog[" + pending + " pending, " + parked + " parked" + (oldest == null ? "" : ", oldest " + oldest)
                + "]";
    }
}
