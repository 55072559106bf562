package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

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

    /** The update that never applies still locks the row, and leaves no dead version of it. */
    private static final String LOCK_KEY =
            "INSERT INTO amqp_outbox_key (ordering_key) VALUES (?) ON CONFLICT (ordering_key)"
                    + " DO UPDATE SET ordering_key = excluded.ordering_key WHERE false";

    private final PendingRowQueries pendingRows = new PostgresPendingRows();
    private final InboxRowStatements inboxRows = new PostgresInboxRows(this, 0);

    private PostgresDialect() {}

    @Override
    boolean insertIfAbsent(SqlSession sql, String insert, Object... values) throws SQLException {
        return sql.update(insert + " ON CONFLICT DO NOTHING", values) == 1;
    }

    /**
     * The second cast fails if there is no such table. The first is the table that the statement was prepared for, which
     * can still be another schema's after ours has been made. The value is then null, which none of our columns take.
     */
    @Override
    public String inCurrentSchema(String table, String expression) {
        return "CASE WHEN '" + table + "'::regclass = (quote_ident(current_schema()) || '." + table
                + "')::regclass THEN " + expression + " END";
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

    @Override
    public void lockOrderingKey(SqlSession sql, String key) throws SQLException {
        sql.update(LOCK_KEY, key);
    }

    /** One row shares its round trip with its lock. The server still runs the two statements one after the other. */
    @Override
    public void insertUnderKeys(SqlSession sql, List<String> keys, String insert, List<Object[]> rows)
            throws SQLException {
        if (keys.size() == 1 && rows.size() == 1) {
            sql.update(
                    LOCK_KEY + "; " + insert,
                    Stream.concat(keys.stream(), Stream.of(rows.get(0))).toArray());
        } else {
            sql.updateEach(
                    LOCK_KEY, keys.stream().map(key -> new Object[] {key}).toList());
            sql.updateEach(insert, rows);
        }
    }

    @Override
    public InboxRowStatements inboxRows() {
        return inboxRows;
    }

    /** After a ROLLBACK in SQL the driver begins a new transaction, which does not know the savepoint. */
    @Override
    public boolean removeMark(SqlSession sql) throws SQLException {
        try {
            sql.execute("RELEASE SAVEPOINT " + MARK);
            return true;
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
