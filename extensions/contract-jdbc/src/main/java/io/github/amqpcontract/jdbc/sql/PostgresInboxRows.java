package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Writes a row once, as handled, where other databases write it before the handler and again after it. That is safe only
 * if the transaction cannot commit in between, so a cursor stands guard. PostgreSQL runs the query of a cursor
 * {@code WITH HOLD} at the commit, and this one's query fails. Closing the cursor lets the commit through, and shows that
 * the transaction is still the one that opened it.
 */
final class PostgresInboxRows implements InboxRowStatements {
    private static final String UNLESS_HANDLED = " ON CONFLICT (source, message_id)"
            + " DO UPDATE SET handled = TRUE, expires_at = excluded.expires_at WHERE NOT amqp_inbox.handled";
    private static final String NO_SUCH_CURSOR = "34000";

    private final SqlDialect dialect;
    private final String insert;
    private final String guard;
    private final String release;

    PostgresInboxRows(SqlDialect dialect, int depth) {
        this.dialect = dialect;
        this.insert = "INSERT INTO amqp_inbox (handled, expires_at, source, message_id) SELECT TRUE, "
                + dialect.inCurrentSchema("amqp_inbox", dialect.fromNow());
        // The error quotes the name of the setting that it does not find.
        this.guard = "DECLARE amqp_inbox_guard_" + depth + " NO SCROLL CURSOR WITH HOLD FOR"
                + " SELECT current_setting('a handler may not commit, as its transaction also records the message')";
        this.release = "CLOSE amqp_inbox_guard_" + depth;
    }

    @Override
    public InboxRowStatements within(int handlers) {
        return handlers == 0 ? this : new PostgresInboxRows(dialect, handlers);
    }

    /** A single row goes without arrays, and in one round trip with the guard. */
    @Override
    public boolean openOne(SqlSession sql, InboxKey key, Duration retention) throws SQLException {
        List<Object> values = new ArrayList<>(List.of(retention, key.source(), key.id()));
        String elsewhere = InboxRowStatements.handledElsewhere(key.otherSources(), key.id(), values);
        if (sql.update(insert + ", ?, ? WHERE NOT " + elsewhere + UNLESS_HANDLED + "; " + guard, values.toArray())
                == 1) {
            return true;
        }
        sql.update(release);
        return false;
    }

    @Override
    public List<InboxKey> open(SqlSession sql, List<InboxKey> keys, Duration retention) throws SQLException {
        if (keys.size() == 1) {
            return InboxRowStatements.super.open(sql, keys, retention);
        }
        List<InboxKey> opened = insertAll(sql, keys, retention);
        if (!opened.isEmpty()) {
            sql.update(guard);
        }
        return opened;
    }

    private List<InboxKey> insertAll(SqlSession sql, List<InboxKey> keys, Duration retention) throws SQLException {
        List<Long> places = new ArrayList<>();
        List<InboxKey> others = new ArrayList<>();
        long place = 0;
        for (InboxKey key : keys) {
            place++;
            for (String source : key.otherSources()) {
                places.add(place);
                others.add(new InboxKey(source, key.id(), List.of()));
            }
        }
        return sql.query(
                insert + ", source, id FROM unnest(?, ?) WITH ORDINALITY AS given (source, id, place)"
                        + " WHERE place NOT IN (SELECT place FROM unnest(?, ?, ?) AS other (source, id, place)"
                        + " WHERE (SELECT handled FROM amqp_inbox WHERE source = other.source AND message_id = other.id))"
                        + " ORDER BY place" + UNLESS_HANDLED + " RETURNING source, message_id",
                row -> new InboxKey(row.getString(1), row.getString(2), List.of()),
                retention,
                column(keys, InboxKey::source),
                column(keys, InboxKey::id),
                column(others, InboxKey::source),
                column(others, InboxKey::id),
                places.toArray(Long[]::new));
    }

    @Override
    public int complete(SqlSession sql, List<InboxKey> keys) throws SQLException {
        return release(sql, release) ? keys.size() : 0;
    }

    @Override
    public Optional<Transaction.Work<Boolean>> completionWithCommit() {
        return Optional.of(sql -> release(sql, release + "; COMMIT"));
    }

    private static boolean release(SqlSession sql, String statements) throws SQLException {
        try {
            sql.update(statements);
            return true;
        } catch (SQLException failure) {
            if (NO_SUCH_CURSOR.equals(failure.getSQLState())) {
                return false;
            }
            throw failure;
        }
    }

    private static String[] column(List<InboxKey> keys, Function<InboxKey, String> part) {
        return keys.stream().map(part).toArray(String[]::new);
    }
}
