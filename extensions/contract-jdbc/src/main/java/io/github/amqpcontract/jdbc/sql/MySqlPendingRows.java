package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Neither server can be made to jump from key to key within one statement. So this reads a short page of the index,
 * takes the first row of each key on it, and begins the next page after the last of those keys.
 */
final class MySqlPendingRows implements PendingRowQueries {
    /** About as many index entries as can be read in the time of one more statement. */
    private static final int PAGE_ROWS_PER_KEY = 64;

    private static final int LONGEST_PAGE = 2000;
    private static final int RUNS_AT_ONCE = 100;

    private static final String SELECT = "SELECT h.id, h.ordering_key, h.stored_bytes, h.due_at <= " + MySqlDialect.NOW;
    private static final String PENDING =
            " FROM amqp_outbox h FORCE INDEX (amqp_outbox_status) WHERE status = 'pending' AND ";

    private static final String PAGE =
            "SELECT id, ordering_key" + PENDING + "ordering_key > ? ORDER BY ordering_key, id LIMIT ?";

    private static final String PARKED = " AND (SELECT 1 FROM amqp_outbox p FORCE INDEX (amqp_outbox_status)"
            + " WHERE p.status = 'parked' AND p.ordering_key = ";

    private static final String HEADS = SELECT + PARKED + "h.ordering_key LIMIT 1) IS NULL"
            + " FROM (SELECT MIN(id) AS id FROM (" + PAGE
            + ") entries GROUP BY ordering_key ORDER BY ordering_key LIMIT ?)"
            + " firsts STRAIGHT_JOIN amqp_outbox h FORCE INDEX (PRIMARY) ON h.id = firsts.id";

    private static final String RUN =
            "(" + SELECT + PENDING + "ordering_key = ?" + PARKED + "? LIMIT 1) IS NULL ORDER BY id LIMIT ?)";

    private static final String UNKEYED = SELECT + PENDING + "ordering_key = '' AND id > ? AND due_at <= "
            + MySqlDialect.NOW + " ORDER BY id LIMIT ?";

    @Override
    public List<CandidateRow> heads(SqlSession sql, String afterKey, int keys) throws SQLException {
        List<CandidateRow> heads = new ArrayList<>();
        String after = afterKey;
        int pageRows = keys;
        while (heads.size() < keys) {
            List<CandidateRow> found = CandidateRow.query(sql, HEADS, after, pageRows, keys - heads.size());
            if (found.isEmpty()) {
                break;
            }
            found.stream()
                    .sorted(Comparator.comparing(CandidateRow::key, sql.dialect()::compareKeys))
                    .forEach(heads::add);
            after = heads.get(heads.size() - 1).key();
            // Pages stay short while each holds a single key's backlog, and grow where keys have few rows.
            pageRows = Math.min(PAGE_ROWS_PER_KEY * Math.min(found.size(), keys - heads.size()), LONGEST_PAGE);
        }
        return heads;
    }

    @Override
    public List<CandidateRow> runs(SqlSession sql, List<String> keys, int rowsEach) throws SQLException {
        List<CandidateRow> rows = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += RUNS_AT_ONCE) {
            List<String> some = keys.subList(from, Math.min(from + RUNS_AT_ONCE, keys.size()));
            List<Object> values = new ArrayList<>();
            some.forEach(key -> Collections.addAll(values, key, key, rowsEach));
            String union = String.join(" UNION ALL ", Collections.nCopies(some.size(), RUN));
            rows.addAll(CandidateRow.query(sql, union, values.toArray()));
        }
        return rows;
    }

    @Override
    public List<CandidateRow> unkeyed(SqlSession sql, long afterId, int rows) throws SQLException {
        return CandidateRow.query(sql, UNKEYED, afterId, rows);
    }
}
