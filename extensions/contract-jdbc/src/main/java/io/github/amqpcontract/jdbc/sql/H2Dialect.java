package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** H2. */
final class H2Dialect extends StandardDialect {
    static final SqlDialect INSTANCE = new H2Dialect();

    private static final String UNIQUE_VIOLATION = "23505";
    private static final int UPGRADE_TRIES = 30;

    private final PendingRowQueries pendingRows = new H2PendingRows();

    private H2Dialect() {}

    @Override
    boolean insertIfAbsent(SqlSession sql, String insert, Object... values) throws SQLException {
        try {
            return sql.update(insert, values) == 1;
        } catch (SQLException failure) {
            if (UNIQUE_VIOLATION.equals(failure.getSQLState())) {
                return false;
            }
            throw failure;
        }
    }

    @Override
    public String inCurrentSchema(String table, String expression) {
        return "CASE WHEN EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = CURRENT_SCHEMA"
                + " AND TABLE_NAME IN ('" + table + "', UPPER('" + table + "'))) THEN " + expression
                + " ELSE SIGNAL('42S02', 'The current schema has no table " + table + "') END";
    }

    @Override
    public int compareKeys(String one, String other) {
        return one.compareTo(other);
    }

    @Override
    public String schemaFolder() {
        return "h2";
    }

    /** H2 commits each DDL statement, so it has no lock to hold. Whoever loses a race for a name starts again. */
    @Override
    public synchronized int upgradeInTurn(SqlSession sql, Transaction.Work<Integer> upgrade) throws SQLException {
        for (int tries = 1; ; tries++) {
            try {
                return upgrade.run(sql);
            } catch (SQLException failure) {
                if (tries == UPGRADE_TRIES) {
                    throw failure;
                }
            }
        }
    }

    @Override
    public void beginDispatcherTransaction(SqlSession sql, Duration idleLimit) {
        // H2 lives in the process that would freeze, so it cannot take a frozen dispatcher's locks away.
    }

    /** H2 releases a savepoint that is gone with no error, so the mark is a row that only this session sees. */
    @Override
    public void markTransaction(SqlSession sql) throws SQLException {
        sql.execute("CREATE LOCAL TEMPORARY TABLE IF NOT EXISTS " + MARK
                + " (mark integer) ON COMMIT DELETE ROWS TRANSACTIONAL; INSERT INTO " + MARK + " VALUES (1)");
    }

    @Override
    public boolean removeMark(SqlSession sql) throws SQLException {
        return sql.update("DELETE FROM " + MARK + " FETCH FIRST ROW ONLY") == 1;
    }

    @Override
    public InboxRowStatements inboxRows() {
        return this::openInboxRow;
    }

    private boolean openInboxRow(SqlSession sql, InboxKey key, Duration retention) throws SQLException {
        List<Object> values = new ArrayList<>();
        String elsewhere = InboxRowStatements.handledElsewhere(key.otherSources(), key.id(), values);
        String first = "SELECT " + inCurrentSchema("amqp_inbox", elsewhere);
        if (sql.query(first, row -> row.getBoolean(1), values.toArray()).get(0)) {
            return false;
        }
        String insert = "INSERT INTO amqp_inbox (expires_at, source, message_id) VALUES (" + fromNow() + ", ?, ?)";
        String takeOver = "UPDATE amqp_inbox SET expires_at = " + fromNow()
                + " WHERE source = ? AND message_id = ? AND NOT handled";
        return insertIfAbsent(sql, insert, retention, key.source(), key.id())
                || sql.update(takeOver, retention, key.source(), key.id()) == 1;
    }

    @Override
    public void lockOrderingKey(SqlSession sql, String key) throws SQLException {
        sql.update("MERGE INTO amqp_outbox_key KEY (ordering_key) VALUES (?)", key);
    }

    @Override
    public PendingRowQueries pendingRows() {
        return pendingRows;
    }
}
