package io.github.amqpcontract.jdbc.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that differs between the databases. No other code asks which one it runs on. Keys are passed as stored. */
public interface SqlDialect {
    /** Closing it puts a session back as it was. */
    interface SessionReset extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    static SqlDialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> PostgresDialect.INSTANCE;
            case "H2" -> H2Dialect.INSTANCE;
            case "MySQL", "MariaDB" -> MySqlDialect.INSTANCE;
            default ->
                throw new SQLFeatureNotSupportedException("contract-jdbc works with PostgreSQL, MySQL, MariaDB and H2,"
                        + " and this connection is to " + product);
        };
    }

    // Parts of statements

    /** The database's own time, so that no two machines' clocks need agree. */
    String now();

    /** {@link #now} plus a {@code Duration} parameter. */
    String fromNow();

    /** The time that a parameter gives in milliseconds since 1970. */
    String fromEpoch();

    /** A time as it must be selected for {@link #instant}. */
    String readable(String time);

    /** A table, for a statement that must reach its rows through this index. */
    String through(String table, String index);

    /** The same, through its primary key. */
    default String byPrimaryKey(String table) {
        return through(table, "PRIMARY");
    }

    /** The terms of an {@code ORDER BY} that follows an index whose first column has one value in all of the rows. */
    String indexOrder(String first, String rest);

    /** The values, in as many lists as they need statements. */
    List<ValueList> lists(Object[] values);

    // Values

    /** What the driver is given for a value. */
    Object parameter(Object value);

    /** Reads a column of text that is not null. */
    String text(ResultSet row, String column) throws SQLException;

    Instant instant(ResultSet row, String column) throws SQLException;

    /** The order in which the index holds ordering keys. */
    int compareKeys(String one, String other);

    /** What the inbox's table holds for a source's name, which can have any length. */
    String storedSource(String name);

    /** Why the database would not take a row with this many bytes of content. */
    Optional<String> sizeProblem(SqlSession sql, long bytes) throws SQLException;

    // The schema

    /** Its files' folder under {@code db/amqp-contract}. */
    String schemaFolder();

    /** Runs the statements of a file. */
    void runScript(SqlSession sql, String script) throws SQLException;

    /** Runs an upgrade of the tables so that it is safe beside other processes that do the same. */
    int upgradeInTurn(SqlSession sql, Transaction.Work<Integer> upgrade) throws SQLException;

    // Transactions

    /** Begins a transaction that holds none of the user's statements. */
    void beginOwnTransaction(SqlSession sql) throws SQLException;

    /** Readies a connection for a dispatcher, which is to lose its locks if it stays idle for this long. */
    SessionReset beginDispatcherSession(SqlSession sql, Duration idleLimit) throws SQLException;

    /** Begins one of the transactions on that connection. */
    void beginDispatcherTransaction(SqlSession sql, Duration idleLimit) throws SQLException;

    /** False, or a failure, if the transaction that set the savepoint is gone. */
    boolean releaseSavepoint(SqlSession sql, String name) throws SQLException;

    // Rows that may not exist yet. These wait for whoever else has the row, and may run at any isolation level.

    /** Locks an ordering key until the transaction ends. */
    void lockOrderingKey(SqlSession sql, String key) throws SQLException;

    /** Locks a message's row in the inbox and starts its retention. False if the message was handled before. */
    boolean openInboxRow(SqlSession sql, String storedSource, String id, Duration retention) throws SQLException;

    /** The same for several messages, which it locks in the order given. Gives those that were not handled before. */
    default List<String> openInboxRows(SqlSession sql, String storedSource, List<String> ids, Duration retention)
            throws SQLException {
        List<String> opened = new ArrayList<>();
        for (String id : ids) {
            if (openInboxRow(sql, storedSource, id, retention)) {
                opened.add(id);
            }
        }
        return opened;
    }

    /** Makes sure that a stream's reader has a row. */
    void createOffsetRow(SqlSession sql, String reader, String stream) throws SQLException;

    /** Locks a reader's row and notes that it is handling this offset. False if it has finished the offset before. */
    boolean openOffsetRow(SqlSession sql, String reader, String stream, long offset) throws SQLException;

    // Other statements

    /**
     * Of rows that this transaction has locked, gives the ids of those that it can delete without a deadlock with a
     * transaction that is waiting to lock them through this index. Waits for nobody.
     */
    default List<Long> lockIndexEntries(SqlSession sql, String table, String index, String column, List<Long> ids)
            throws SQLException {
        return ids;
    }

    /** Deletes rows that this transaction has locked, by a primary key of one column. Waits for no other row. */
    void deleteLocked(SqlSession sql, String table, String column, Object[] keys) throws SQLException;

    PendingRowQueries pendingRows();
}
