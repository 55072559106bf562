package io.github.amqpcontract.jdbc.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** All that differs between the databases. No other code asks which one it runs on. Keys are passed as stored. */
public interface SqlDialect {
    /** The name of what {@link #markTransaction} makes. */
    String MARK = "amqp_contract_handler";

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
            case "MySQL", "MariaDB" -> MySqlDialect.of(connection);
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

    /** A time plus a {@code Duration} parameter. */
    default String after(String time) {
        return fromNow().replace(now(), time);
    }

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

    /**
     * An expression that makes its statement fail unless the current schema has this table. A search path would otherwise
     * lead to another schema's table of that name, which may be another service's.
     */
    String inCurrentSchema(String table, String expression);

    /** A statement that is to lock our rows as they are now, even if they changed after its transaction's snapshot. */
    default String pastSnapshot(String statement) {
        return statement;
    }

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

    /** Why the database would not take a row with this many bytes of content. */
    Optional<String> sizeProblem(SqlSession sql, long bytes) throws SQLException;

    // The schema

    /** Its files' folder under {@code db/amqp-contract}. */
    String schemaFolder();

    /** Fails unless the current schema has our tables, if a statement could otherwise find another schema's. */
    void requireOwnTables(SqlSession sql) throws SQLException;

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

    /** Leaves a mark that a rollback of this transaction would take away. */
    default void markTransaction(SqlSession sql) throws SQLException {
        sql.execute("SAVEPOINT " + MARK);
    }

    /** False, or a failure, if the transaction that was marked is gone. */
    boolean removeMark(SqlSession sql) throws SQLException;

    // Rows that may not exist yet. These wait for whoever else has the row, and may run at any isolation level.

    /** Locks an ordering key until the transaction ends. */
    void lockOrderingKey(SqlSession sql, String key) throws SQLException;

    /** Locks these ordering keys in their order, and then runs an {@code INSERT} for each row. */
    default void insertUnderKeys(SqlSession sql, List<String> keys, String insert, List<Object[]> rows)
            throws SQLException {
        for (String key : keys) {
            lockOrderingKey(sql, key);
        }
        sql.updateEach(insert, rows);
    }

    /**
     * Runs an {@code INSERT} of one row, and gives false if a row with its key exists.
     *
     * @param counter a column of numbers, which may be raised in the row that exists
     */
    boolean insertCounted(SqlSession sql, String insert, String counter, Object... values) throws SQLException;

    InboxRowStatements inboxRows();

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
