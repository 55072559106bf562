package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** How rows enter the outbox and leave it. */
public final class OutboxStatements {
    /** The ordering key of a message that has none. */
    public static final String NO_KEY = "";

    private static final int PRUNED_AT_ONCE = 2000;

    /** What one turn of pruning did. */
    public record Pruned(int rows, boolean more) {}

    private OutboxStatements() {}

    /**
     * Writes a message. An id is drawn on insert but seen on commit, so a later id could show first. The key's lock,
     * taken before the id and held until the transaction ends, makes one key's ids rise in the order of their commits.
     */
    public static void add(SqlSession sql, Encoded message, String orderingKey) throws SQLException {
        String key = StoredText.escape(orderingKey);
        if (!key.equals(NO_KEY)) {
            // On PostgreSQL the update that never applies still locks the row, and leaves no dead version of it.
            sql.update(
                    sql.dialect() == SqlDialect.H2
                            ? "MERGE INTO amqp_outbox_key KEY (ordering_key) VALUES (?)"
                            : "INSERT INTO amqp_outbox_key (ordering_key) VALUES (?) ON CONFLICT (ordering_key)"
                                    + " DO UPDATE SET ordering_key = excluded.ordering_key WHERE false",
                    key);
        }
        sql.update(
                "INSERT INTO amqp_outbox (ordering_key, message_id, exchange, routing_key, envelope, body) VALUES (?, ?, ?, ?, ?, ?)",
                key,
                StoredText.escape(message.messageId().orElseThrow()),
                StoredText.escape(message.exchange()),
                StoredText.escape(message.routingKey()),
                StoredEnvelope.write(message),
                message.body());
    }

    /** Deletes some of the rows that were sent this long ago, and some key locks that nobody holds. Waits for nobody. */
    public static Pruned prune(SqlSession sql, Duration age) throws SQLException {
        List<Long> sent = sql.numbers(
                "SELECT id FROM amqp_outbox WHERE status = 'sent' AND sent_at <= " + SqlSession.FROM_NOW
                        + " ORDER BY status, sent_at LIMIT ? FOR UPDATE SKIP LOCKED",
                age.negated(),
                PRUNED_AT_ONCE);
        sql.update("DELETE FROM amqp_outbox WHERE id = ANY(?)", SqlSession.ids(sent));
        List<String> keys = sql.query(
                "SELECT ordering_key FROM amqp_outbox_key ORDER BY ordering_key LIMIT ? FOR UPDATE SKIP LOCKED",
                row -> row.getString(1),
                PRUNED_AT_ONCE);
        sql.update("DELETE FROM amqp_outbox_key WHERE ordering_key = ANY(?)", SqlSession.texts(keys));
        return new Pruned(sent.size(), Math.max(sent.size(), keys.size()) == PRUNED_AT_ONCE);
    }
}
