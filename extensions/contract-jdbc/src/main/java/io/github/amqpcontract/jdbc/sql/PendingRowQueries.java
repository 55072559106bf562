package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.util.List;

/**
 * Finds the outbox's pending rows by jumping through the index on (key, id). No query's cost depends on how many rows
 * wait behind the first of a key, and none takes a lock.
 */
public interface PendingRowQueries {
    /**
     * The first pending row of each of the next keys, in the order of the keys. A parked row holds up all of its
     * key's pending ones. The statement that finds a row must also look for that parked one, or a release in between
     * would let the row overtake it.
     */
    List<CandidateRow> heads(SqlSession sql, String afterKey, int keys) throws SQLException;

    /**
     * The first pending rows of these keys, each key's as they stood at one moment. It gives none of a key that has a
     * parked row by then, which a scheduled message can come to stand in front of.
     */
    List<CandidateRow> runs(SqlSession sql, List<String> keys, int rowsEach) throws SQLException;

    /** The next rows that have no key and are due. */
    List<CandidateRow> unkeyed(SqlSession sql, long afterId, int rows) throws SQLException;

    /** The greatest key that has a pending row, or else the empty one. */
    default String lastKey(SqlSession sql) throws SQLException {
        SqlDialect dialect = sql.dialect();
        List<String> last = sql.query(
                "SELECT ordering_key FROM " + dialect.through("amqp_outbox", "amqp_outbox_status")
                        + " WHERE status = 'pending' ORDER BY " + dialect.indexOrder("status DESC", "ordering_key DESC")
                        + " LIMIT 1",
                row -> dialect.text(row, "ordering_key"));
        return last.isEmpty() ? "" : last.get(0);
    }
}
