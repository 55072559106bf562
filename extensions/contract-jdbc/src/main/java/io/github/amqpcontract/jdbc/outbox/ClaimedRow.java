package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.wire.DelayHeaders;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row that is about to be published.
 *
 * @param message an Err, with the reason, if the row cannot be read. Its expiration is what was left when it was read
 * @param readAt that moment, by {@link System#nanoTime}
 */
record ClaimedRow(long id, int failures, int refusals, Result<Encoded, String> message, long readAt) {
    static String columns(SqlDialect dialect) {
        return "id, failures, refusals, " + MessageRow.COLUMNS + ", " + dialect.readable("created_at")
                + " AS added_at, " + dialect.readable(dialect.now()) + " AS read_at";
    }

    /** All of the message but what its envelope holds. */
    static Encoded.Builder plainColumns(SqlDialect dialect, ResultSet row) throws SQLException {
        return Encoded.builder(
                        StoredText.unescape(dialect.text(row, "exchange")),
                        StoredText.unescape(dialect.text(row, "routing_key")))
                .messageId(StoredText.unescape(dialect.text(row, "message_id")))
                .body(row.getBytes("body"));
    }

    static ClaimedRow read(SqlDialect dialect, ResultSet row, @Nullable Duration defaultExpiration)
            throws SQLException {
        Encoded.Builder columns = plainColumns(dialect, row);
        Result<Encoded, String> message;
        try {
            Encoded stored = StoredEnvelope.read(dialect.text(row, "envelope"), columns);
            Duration expiration = stored.expiration().orElse(DelayHeaders.isDelayed(stored) ? null : defaultExpiration);
            message = Result.ok(
                    expiration == null
                            ? stored
                            : shorten(
                                    stored,
                                    expiration,
                                    Duration.between(
                                            dialect.instant(row, "added_at"), dialect.instant(row, "read_at"))));
        } catch (RuntimeException unreadable) {
            message = Result.err("its envelope cannot be read: " + unreadable.getMessage());
        }
        return new ClaimedRow(
                row.getLong("id"), row.getInt("failures"), row.getInt("refusals"), message, System.nanoTime());
    }

    /**
     * Its message with the expiration that is left now, or empty if none is. The broker would deliver a message with an
     * expiration of zero to any consumer that is ready.
     */
    Optional<Encoded> unlessExpired(Encoded readable) {
        Duration whenRead = readable.expiration().orElse(null);
        if (whenRead == null) {
            return Optional.of(readable);
        }
        return Optional.of(shorten(readable, whenRead, Duration.ofNanos(System.nanoTime() - readAt)))
                .filter(message -> message.expiration().orElseThrow().toMillis() > 0);
    }

    private static Encoded shorten(Encoded message, Duration expiration, Duration spent) {
        return message.toBuilder()
                .expiration(spent.isNegative() ? expiration : expiration.minus(spent))
                .build();
    }
}
