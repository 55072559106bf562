package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

final class H2TestDatabase implements TestDatabase {
    @Override
    public DataSource create() {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:" + UUID.randomUUID());
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SET DB_CLOSE_DELAY -1; SET DEFAULT_LOCK_TIMEOUT 60000");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return source;
    }

    @Override
    public DataSource inFrontOf(DataSource other) throws SQLException {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL(
                ((JdbcDataSource) other).getURL()
                        + ";INIT=CREATE SCHEMA IF NOT EXISTS billing\\;SET SCHEMA billing\\;SET SCHEMA_SEARCH_PATH billing, public");
        return source;
    }

    /** Exclusive mode ends every other session, and refuses new ones. */
    @Override
    public AutoCloseable outage(DataSource source) throws SQLException {
        Connection connection = source.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET EXCLUSIVE 2");
        }
        return connection;
    }

    @Override
    public void drop(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SHUTDOWN");
        }
    }

    /** H2 repeats an insert until it can go on, and names no blocker. */
    @Override
    public long blockedTransactions(DataSource source) throws SQLException {
        String waiting = "SELECT session_id FROM information_schema.sessions"
                + " WHERE blocker_id IS NOT NULL OR REGEXP_LIKE(executing_statement, '^(INSERT|MERGE) INTO amqp_')";
        return Transaction.run(source, sql -> sql.numbers(waiting)).size();
    }

    @Override
    public String vendor() {
        return "h2";
    }

    @Override
    public List<String> releasedFileDigests() {
        return List.of("1fd29f577acc584e", "ec5ffcdc99fb294e");
    }

    @Override
    public String shortLockTimeout() {
        return "SET LOCK_TIMEOUT 10";
    }

    @Override
    public List<String> statementTimeout() {
        return List.of("SET QUERY_TIMEOUT 50", "SELECT MAX(RAND()) FROM SYSTEM_RANGE(1, 100000000000)");
    }

    @Override
    public String toString() {
        return "H2";
    }
}
