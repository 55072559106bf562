package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** PostgreSQL. */
final class PostgresDialect extends StandardDialect {
    static final SqlDialect INSTANCE = new PostgresDialect();

    private static final String NO_SUCH_SAVEPOINT = "3B001";

    /** The advisory lock's number: "amqpjdbc" in ASCII. */
    private static final long UPGRADE_LOCK = 0x616d71706a646263L;

    /**
     * A plan that PostgreSQL cached while the table was small must hold when a million rows arrive, so only index scans
     * are allowed. The timeout takes row locks away from a dispatcher that froze inside a transaction.
     */
    private static final String TUNING =
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL enable_seqscan = off;"
                    + " SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off;"
                    + " SET LOCAL idle_in_transaction_session_timeout = ";

    private final PendingRowQueries pendingRows = new PostgresPendingRows();

    private PostgresDialect() {}

    @Override
    boolean insertIfAbsent(SqlSession sql, String insert, Object... values) throws SQLException {
        return sql.update(insert + " ON CONFLICT DO NOTHING", values) == 1;
    }

    @Override
    public int compareKeys(String one, String other) {
        return StoredText.compareAsUtf8(one, other);
    }

    @Override
    public String schemaFolder() {
        return "postgresql";
    }

    @Override
    public int upgradeInTurn(SqlSession sql, Transaction.Work<Integer> upgrade) throws SQLException {
        // At a stricter level, the wait for the lock would leave us a snapshot from before the winner's work.
        sql.execute(
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(" + UPGRADE_LOCK + ")");
        return upgrade.run(sql);
    }

    @Override
    public void beginDispatcherTransaction(SqlSession sql, Duration idleLimit) throws SQLException {
        sql.execute(TUNING + idleLimit.toMillis());
    }

    /** The update that never applies still locks the row, and leaves no dead version of it. */
    @Override
    public void lockOrderingKey(SqlSession sql, String key) throws SQLException {
        sql.update(
                "INSERT INTO amqp_outbox_key (ordering_key) VALUES (?) ON CONFLICT (ordering_key)"
                        + " DO UPDATE SET ordering_key = excluded.ordering_key WHERE false",
                key);
    }

    @Override
    public List<String> openInboxRows(SqlSession sql, String storedSource, List<String> ids, Duration retention)
            throws SQLException {
        return sql.query(
                "INSERT INTO amqp_inbox (source, message_id, expires_at) SELECT ?, id, " + fromNow()
                        + " FROM unnest(?) WITH ORDINALITY AS given (id, place) ORDER BY place"
                        + " ON CONFLICT (source, message_id) DO UPDATE SET expires_at = excluded.expires_at"
                        + " WHERE NOT amqp_inbox.handled RETURNING message_id",
                row -> row.getString(1),
                storedSource,
                retention,
                ids.toArray(String[]::new));
    }

    /** After a ROLLBACK in SQL the driver begins a new transaction, which does not know the savepoint. */
    @Override
    public boolean releaseSavepoint(SqlSession sql, String name) throws SQLException {
        try {
            return super.releaseSavepoint(sql, name);
        } catch (SQLException failure) {
            if (NO_SUCH_SAVEPOINT.equals(failure.getSQLState())) {
                return false;
            }
            throw failure;
        }
    }

    @Override
    public PendingRowQueries pendingRows() {
        return pendingRows;
    }
}
