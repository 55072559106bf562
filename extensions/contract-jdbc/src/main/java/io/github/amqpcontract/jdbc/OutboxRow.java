package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An unsent row of the outbox as it stood when it was read, without its body or headers. Immutable. */
public final class OutboxRow {
    private final long id;
    private final String messageId;
    private final String exchange;
    private final String routingKey;
    private final String orderingKey;
    private final Instant addedAt;
    private final Instant readAt;
    private final boolean parked;
    private final int failures;
    private final @Nullable String lastError;

    private OutboxRow(SqlDialect dialect, ResultSet row) throws SQLException {
        id = row.getLong("id");
        messageId = StoredText.unescape(dialect.text(row, "message_id"));
        exchange = StoredText.unescape(dialect.text(row, "exchange"));
        routingKey = StoredText.unescape(dialect.text(row, "routing_key"));
        orderingKey = StoredText.unescape(dialect.text(row, "ordering_key"));
        addedAt = dialect.instant(row, "added_at");
        readAt = dialect.instant(row, "read_at");
        parked = dialect.text(row, "status").equals("parked");
        failures = row.getInt("failures");
        lastError = row.getObject("last_error") == null ? null : dialect.text(row, "last_error");
    }

    /** {@code from} names the table, and says which of its rows. */
    static List<OutboxRow> select(SqlSession sql, String from, Object... values) throws SQLException {
        SqlDialect dialect = sql.dialect();
        return sql.query(
                "SELECT id, message_id, exchange, routing_key, ordering_key, status, failures, last_error, "
                        + dialect.readable("created_at") + " AS added_at, " + dialect.readable(dialect.now())
                        + " AS read_at FROM " + from,
                row -> new OutboxRow(dialect, row),
                values);
    }

    /** What {@link Outbox#release} and {@link Outbox#discard} take. It is 0 for a scheduled row that no dispatcher has taken. */
    public long id() {
        return id;
    }

    public String messageId() {
        return messageId;
    }

    public String exchange() {
        return exchange;
    }

    public String routingKey() {
        return routingKey;
    }

    public Optional<String> orderingKey() {
        return orderingKey.isEmpty() ? Optional.empty() : Optional.of(orderingKey);
    }

    /** For a scheduled message, when it became due. */
    public Instant addedAt() {
        return addedAt;
    }

    /** How long it had waited, by the database's clock. */
    public Duration age() {
        return readAt.isAfter(addedAt) ? Duration.between(addedAt, readAt) : Duration.ZERO;
    }

    public boolean isParked() {
        return parked;
    }

    /** Its failed tries since it was added or released, whatever their cause. */
    public int failures() {
        return failures;
    }

    /** Why the last try failed; for a parked row, why it is parked. */
    public Optional<String> lastError() {
        return Optional.ofNullable(lastError);
    }

    @Override
    public String toString() {
        return StoredText.line("OutboxRow[" + id + ", message " + messageId + (parked ? ", parked" : "")
                + (lastError == null ? "" : ": " + lastError) + "]");
    }
}
