package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds pending rows by jumping through the index on (key, id). No query's cost depends on how many rows wait behind
 * the first of a key.
 *
 * <p>A key is matched with {@code BETWEEN} and named in {@code ORDER BY}. With {@code =}, PostgreSQL may walk the
 * primary key instead, through every row that was sent.
 */
final class PendingRowQueries {
    private static final String SIZE = "OCTET_LENGTH(body) + OCTET_LENGTH(envelope)";
    private static final String PENDING = "SELECT id, ordering_key, " + SIZE
            + " AS bytes, due_at <= CURRENT_TIMESTAMP AS due FROM amqp_outbox WHERE status = 'pending' AND ";
    private static final String IN_ORDER = " ORDER BY status, ordering_key, id LIMIT ";

    /** Only the first unsent row of a key is ever parked, so a parked row is ahead of all pending ones. */
    private static final String READY = "SELECT id, ordering_key, bytes, due AND (SELECT 1 FROM amqp_outbox p"
            + " WHERE p.status = 'parked' AND p.ordering_key = h.ordering_key LIMIT 1) IS NULL FROM ";

    private static final String POSTGRES_HEADS = "WITH RECURSIVE heads AS ((" + PENDING + "ordering_key > ?" + IN_ORDER
            + "1) UNION ALL SELECT n.* FROM heads h, LATERAL (" + PENDING + "ordering_key > h.ordering_key" + IN_ORDER
            + "1) n) " + READY + "heads h LIMIT ?";

    private static final String H2_HEAD =
            "SELECT id, ordering_key, " + SIZE + ", due_at <= CURRENT_TIMESTAMP AND NOT EXISTS"
                    + " (SELECT 1 FROM amqp_outbox p WHERE p.status = 'parked' AND p.ordering_key = h.ordering_key)"
                    + " FROM amqp_outbox h WHERE status = 'pending' AND ordering_key >= ?" + IN_ORDER + "1";

    private static final String POSTGRES_RUNS = "SELECT r.* FROM unnest(?) AS k (wanted), LATERAL (" + PENDING
            + "ordering_key BETWEEN k.wanted AND k.wanted" + IN_ORDER + "?) r";

    private PendingRowQueries() {}

    /** The first pending row of each of the next keys, in the order of the keys. */
    static List<CandidateRow> heads(SqlSession sql, String afterKey, int keys) throws SQLException {
        if (sql.dialect() == SqlDialect.POSTGRESQL) {
            return sql.query(POSTGRES_HEADS, PendingRowQueries::read, afterKey, keys);
        }
        List<CandidateRow> heads = new ArrayList<>();
        for (String key = afterKey;
                heads.size() < keys;
                key = heads.get(heads.size() - 1).key()) {
            // Given ">", H2 steps through all of the equal entries. No stored key holds a NUL.
            if (!heads.addAll(sql.query(H2_HEAD, PendingRowQueries::read, key + '\0'))) {
                break;
            }
        }
        return heads;
    }

    /** The first pending rows of these keys, each key's as they stood at one moment. */
    static List<CandidateRow> runs(SqlSession sql, List<String> keys, int rowsEach) throws SQLException {
        if (sql.dialect() == SqlDialect.POSTGRESQL) {
            return sql.query(POSTGRES_RUNS, PendingRowQueries::read, SqlSession.texts(keys), rowsEach);
        }
        List<CandidateRow> rows = new ArrayList<>();
        for (String key : keys) {
            rows.addAll(
                    sql.query(PENDING + "ordering_key = ?" + IN_ORDER + "?", PendingRowQueries::read, key, rowsEach));
        }
        return rows;
    }

    /** The next rows that have no key and are due. */
    static List<CandidateRow> unkeyed(SqlSession sql, long afterId, int rows) throws SQLException {
        String next = sql.dialect() == SqlDialect.H2
                ? "ordering_key = '' AND id > ?"
                : "(ordering_key, id) > ('', ?) AND ordering_key <= ''";
        return sql.query(
                PENDING + next + " AND due_at <= CURRENT_TIMESTAMP" + IN_ORDER + "?",
                PendingRowQueries::read,
                afterId,
                rows);
    }

    /** The greatest key that has a pending row. */
    static String lastKey(SqlSession sql) throws SQLException {
        List<String> last = sql.query(
                "SELECT ordering_key FROM amqp_outbox WHERE status = 'pending'"
                        + " ORDER BY status DESC, ordering_key DESC LIMIT 1",
                row -> row.getString(1));
        return last.isEmpty() ? OutboxStatements.NO_KEY : last.get(0);
    }

    private static CandidateRow read(ResultSet row) throws SQLException {
        return new CandidateRow(row.getLong(1), row.getString(2), row.getLong(3), row.getBoolean(4));
    }
}
