package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.util.List;

/**
 * A key is matched with {@code BETWEEN} and named in {@code ORDER BY}. With {@code =}, PostgreSQL may walk the primary
 * key instead, through every row that was sent.
 */
final class PostgresPendingRows implements PendingRowQueries {
    private static final String PENDING = "SELECT id, ordering_key, OCTET_LENGTH(body) + OCTET_LENGTH(envelope)"
            + " AS bytes, due_at <= CURRENT_TIMESTAMP AS due FROM amqp_outbox WHERE status = 'pending' AND ";
    private static final String IN_ORDER = " ORDER BY status, ordering_key, id LIMIT ";

    private static final String READY = "SELECT id, ordering_key, bytes, due AND (SELECT 1 FROM amqp_outbox p"
            + " WHERE p.status = 'parked' AND p.ordering_key = h.ordering_key LIMIT 1) IS NULL FROM ";

    private static final String HEADS = "WITH RECURSIVE heads AS ((" + PENDING + "ordering_key > ?" + IN_ORDER
            + "1) UNION ALL SELECT n.* FROM heads h, LATERAL (" + PENDING + "ordering_key > h.ordering_key" + IN_ORDER
            + "1) n) " + READY + "heads h LIMIT ?";

    private static final String RUNS = "SELECT r.* FROM unnest(?) AS k (wanted), LATERAL (" + PENDING
            + "ordering_key BETWEEN k.wanted AND k.wanted" + IN_ORDER + "?) r WHERE (SELECT 1 FROM amqp_outbox p"
            + " WHERE p.status = 'parked' AND p.ordering_key = k.wanted LIMIT 1) IS NULL";

    private static final String UNKEYED = PENDING
            + "(ordering_key, id) > ('', ?) AND ordering_key <= '' AND due_at <= CURRENT_TIMESTAMP" + IN_ORDER + "?";

    @Override
    public List<CandidateRow> heads(SqlSession sql, String afterKey, int keys) throws SQLException {
        return CandidateRow.query(sql, HEADS, afterKey, keys);
    }

    @Override
    public List<CandidateRow> runs(SqlSession sql, List<String> keys, int rowsEach) throws SQLException {
        return CandidateRow.query(sql, RUNS, keys.toArray(String[]::new), rowsEach);
    }

    @Override
    public List<CandidateRow> unkeyed(SqlSession sql, long afterId, int rows) throws SQLException {
        return CandidateRow.query(sql, UNKEYED, afterId, rows);
    }
}
