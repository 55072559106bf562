package io.github.amqpcontract.jdbc.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The inbox's rows, locked as {@link MySqlDialect} explains. */
final class MySqlInboxRows implements InboxRowStatements {
    /** The size of the column. An index entry holds 3072 bytes. */
    private static final int LONGEST_SOURCE = 2048;

    /** Keeps a statement with the longest names within the smallest packet. */
    private static final int COMPLETED_AT_ONCE = 150;

    private static final String ROW = "(source = ? AND message_id = ?)";

    @Override
    public boolean openOne(SqlSession sql, InboxKey key, Duration retention) throws SQLException {
        SqlDialect dialect = sql.dialect();
        String source = stored(key.source());
        // A row that exists is always changed, if only by a microsecond, so that it counts as two with any driver.
        boolean isNew = sql.upsert(
                dialect.pastSnapshot("INSERT INTO amqp_inbox (source, message_id, expires_at) VALUES (?, ?, "
                        + dialect.fromNow() + ") ON DUPLICATE KEY UPDATE expires_at = IF(handled, expires_at,"
                        + " GREATEST(expires_at, " + dialect.fromNow() + ")) + INTERVAL 1 MICROSECOND"),
                source,
                key.id(),
                retention,
                retention);
        if (isNew && key.otherSources().isEmpty()) {
            return true;
        }
        List<Object> values = new ArrayList<>();
        String elsewhere = InboxRowStatements.handledElsewhere(
                key.otherSources().stream().map(MySqlInboxRows::stored).toList(), key.id(), values);
        Collections.addAll(values, source, key.id());
        // Only a locking read is sure to see past the transaction's snapshot. It does not lock its subquery's rows.
        String read = "SELECT handled + " + elsewhere + " FROM amqp_inbox WHERE " + ROW + " FOR UPDATE";
        return sql.numbers(dialect.pastSnapshot(read), values.toArray()).get(0) == 0;
    }

    @Override
    public int complete(SqlSession sql, List<InboxKey> keys) throws SQLException {
        int completed = 0;
        for (int from = 0; from < keys.size(); from += COMPLETED_AT_ONCE) {
            List<InboxKey> some = keys.subList(from, Math.min(from + COMPLETED_AT_ONCE, keys.size()));
            List<Object> values = new ArrayList<>();
            some.forEach(key -> Collections.addAll(values, stored(key.source()), key.id()));
            completed += sql.update(
                    "UPDATE " + sql.dialect().byPrimaryKey("amqp_inbox") + " SET handled = TRUE WHERE (" + ROW
                            + (" OR " + ROW).repeat(some.size() - 1) + ") AND NOT handled",
                    values.toArray());
        }
        return completed;
    }

    /** Outside strict mode the server would cut a long name short, and two sources could then share their ids. */
    private static String stored(String source) {
        return source.getBytes(UTF_8).length <= LONGEST_SOURCE ? source : StoredText.digest(source);
    }
}
