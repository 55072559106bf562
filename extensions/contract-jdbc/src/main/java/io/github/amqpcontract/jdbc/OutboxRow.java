package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An unsent row of the outbox as it stood when it was read, without its body or headers. Immutable. */
public final class OutboxRow {
    static final String SELECT = "SELECT id, message_id, exchange, routing_key, ordering_key, created_at, status,"
            + " failures, last_error, CURRENT_TIMESTAMP AS read_at FROM amqp_outbox";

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

    private OutboxRow(ResultSet row) throws SQLException {
        id = row.getLong("id");
        messageId = StoredText.unescape(row.getString("message_id"));
        exchange = StoredText.unescape(row.getString("exchange"));
        routingKey = StoredText.unescape(row.getString("routing_key"));
        orderingKey = StoredText.unescape(row.getString("ordering_key"));
        addedAt = row.getObject("created_at", OffsetDateTime.class).toInstant();
        readAt = row.getObject("read_at", OffsetDateTime.class).toInstant();
        parked = row.getString("status").equals("parked");
        failures = row.getInt("failures");
        lastError = row.getString("last_error");
    }

    static OutboxRow read(ResultSet row) throws SQLException {
        return new OutboxRow(row);
    }

    /** What {@link Outbox#release} and {@link Outbox#discard} take. */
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
