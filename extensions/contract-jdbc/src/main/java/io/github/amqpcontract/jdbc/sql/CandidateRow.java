package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.util.List;

/**
 * A pending row of the outbox, without its content.
 *
 * @param key its ordering key, as stored
 * @param ready whether it is due, and not behind a parked row
 */
public record CandidateRow(long id, String key, long bytes, boolean ready) {
    /** Runs a query that gives the four components in their order. */
    static List<CandidateRow> query(SqlSession sql, String query, Object... values) throws SQLException {
        return sql.query(
                query,
                row -> new CandidateRow(
                        row.getLong(1), sql.dialect().text(row, "ordering_key"), row.getLong(3), row.getBoolean(4)),
                values);
    }

    public boolean hasKey() {
        return !key.isEmpty();
    }
}
