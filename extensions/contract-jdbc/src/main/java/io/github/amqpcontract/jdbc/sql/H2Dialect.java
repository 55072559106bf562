package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;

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

    @Override
    public void lockOrderingKey(SqlSession sql, String key) throws SQLException {
        sql.update("MERGE INTO amqp_outbox_key KEY (ordering_key) VALUES (?)", key);
    }

    @Override
    public PendingRowQueries pendingRows() {
        return pendingRows;
    }
}
