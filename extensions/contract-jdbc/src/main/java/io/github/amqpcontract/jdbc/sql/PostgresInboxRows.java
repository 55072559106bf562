package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One statement opens any number of rows, and one completes them. A single row goes without arrays, which is faster. */
final class PostgresInboxRows implements InboxRowStatements {
    private static final String UNLESS_HANDLED = " ON CONFLICT (source, message_id)"
            + " DO UPDATE SET expires_at = excluded.expires_at WHERE NOT amqp_inbox.handled";

    private final String insert;

    PostgresInboxRows(SqlDialect dialect) {
        this.insert = "INSERT INTO amqp_inbox (expires_at, source, message_id) SELECT "
                + dialect.inCurrentSchema("amqp_inbox", dialect.fromNow());
    }

    @Override
    public boolean openOne(SqlSession sql, InboxKey key, Duration retention) throws SQLException {
        List<Object> values = new ArrayList<>(List.of(retention, key.source(), key.id()));
        String elsewhere = InboxRowStatements.handledElsewhere(key.otherSources(), key.id(), values);
        return sql.update(insert + ", ?, ? WHERE NOT " + elsewhere + UNLESS_HANDLED, values.toArray()) == 1;
    }

    @Override
    public List<InboxKey> open(SqlSession sql, List<InboxKey> keys, Duration retention) throws SQLException {
        if (keys.size() == 1) {
            return InboxRowStatements.super.open(sql, keys, retention);
        }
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
        if (keys.size() == 1) {
            return InboxRowStatements.super.complete(sql, keys);
        }
        return sql.update(
                "UPDATE amqp_inbox SET handled = TRUE FROM unnest(?, ?) AS given (source, id)"
                        + " WHERE amqp_inbox.source = given.source AND message_id = given.id AND NOT handled",
                column(keys, InboxKey::source),
                column(keys, InboxKey::id));
    }

    private static String[] column(List<InboxKey> keys, Function<InboxKey, String> part) {
        return keys.stream().map(part).toArray(String[]::new);
    }
}
