package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Asks once for each key, which costs little in a database that runs in the same process. */
final class H2PendingRows implements PendingRowQueries {
    private static final String SELECT =
            "SELECT id, ordering_key, OCTET_LENGTH(body) + OCTET_LENGTH(envelope), due_at <= CURRENT_TIMESTAMP";
    private static final String PENDING = " FROM amqp_outbox h WHERE status = 'pending' AND ";
    private static final String IN_ORDER = " ORDER BY status, ordering_key, id LIMIT ";

    private static final String NONE_PARKED =
            " AND NOT EXISTS (SELECT 1 FROM amqp_outbox p WHERE p.status = 'parked' AND p.ordering_key = h.ordering_key)";

    private static final String HEAD = SELECT + NONE_PARKED + PENDING + "ordering_key >= ?" + IN_ORDER + "1";
    private static final String RUN = SELECT + PENDING + "ordering_key = ?" + NONE_PARKED + IN_ORDER + "?";
    private static final String UNKEYED =
            SELECT + PENDING + "ordering_key = '' AND id > ? AND due_at <= CURRENT_TIMESTAMP" + IN_ORDER + "?";

    @Override
    public List<CandidateRow> heads(SqlSession sql, String afterKey, int keys) throws SQLException {
        List<CandidateRow> heads = new ArrayList<>();
        for (String key = afterKey;
                heads.size() < keys;
                key = heads.get(heads.size() - 1).key()) {
            // Given ">", H2 steps through all of the equal entries. No stored key holds a NUL.
            if (!heads.addAll(CandidateRow.query(sql, HEAD, key + '\0'))) {
                break;
            }
        }
        return heads;
    }

    @Override
    public List<CandidateRow> runs(SqlSession sql, List<String> keys, int rowsEach) throws SQLException {
        List<CandidateRow> rows = new ArrayList<>();
        for (String key : keys) {
            rows.addAll(CandidateRow.query(sql, RUN, key, rowsEach));
        }
        return rows;
    }

    @Override
    public List<CandidateRow> unkeyed(SqlSession sql, long afterId, int rows) throws SQLException {
        return CandidateRow.query(sql, UNKEYED, afterId, rows);
    }
}
