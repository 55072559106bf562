package io.github.amqpcontract.jdbc.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Result;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A borrowed connection with auto-commit off. Closing rolls back what is not committed, and returns it as it came. */
public final class Transaction implements AutoCloseable {
    /** Work that needs no more than statements. */
    public interface Work<T extends @Nullable Object> {
        T run(SqlSession sql) throws SQLException;
    }

    private static final int UNCHANGED = -1;

    private final Connection connection;
    private final SqlSession sql;
    private final boolean wasAutoCommit;
    private boolean finished;
    private int formerNetworkTimeout = UNCHANGED;
    private SqlDialect.SessionReset sessionReset = () -> {};

    private Transaction(Connection connection) throws SQLException {
        this.connection = connection;
        this.sql = new SqlSession(connection);
        this.wasAutoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
    }

    public static Transaction begin(DataSource source) throws SQLException {
        Connection connection =
                Objects.requireNonNull(source, "the DataSource is null").getConnection();
        try {
            return new Transaction(connection);
        } catch (SQLException | RuntimeException failure) {
            try (connection) {
                throw failure;
            }
        }
    }

    /** Does work of our own, and commits. */
    @CanIgnoreReturnValue
    public static <T extends @Nullable Object> T run(DataSource source, Work<T> work) throws SQLException {
        try (Transaction transaction = begin(source)) {
            transaction.sql.dialect().beginOwnTransaction(transaction.sql);
            T result = work.run(transaction.sql);
            transaction.finish();
            return result;
        }
    }

    /** As {@link #run}, for work on our tables, which the current schema must have. */
    @CanIgnoreReturnValue
    public static <T extends @Nullable Object> T onTables(DataSource source, Work<T> work) throws SQLException {
        return run(source, sql -> {
            sql.dialect().requireOwnTables(sql);
            return work.run(sql);
        });
    }

    /** As {@link #onTables}, with any failure as a Defect. */
    public static <T extends @Nullable Object, E> Result<T, E> attempt(DataSource source, Work<T> work) {
        try {
            return Result.ok(onTables(source, work));
        } catch (SQLException | RuntimeException failure) {
            return Result.defect(failure);
        }
    }

    public Connection connection() {
        return connection;
    }

    public SqlSession sql() {
        return sql;
    }

    /** Gives up on a database that stays silent for this long. */
    public void networkTimeout(Duration timeout) throws SQLException {
        formerNetworkTimeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis()));
    }

    /** Has this undo a change to the session, before the connection is returned. */
    public void onClose(SqlDialect.SessionReset reset) {
        sessionReset = reset;
    }

    public void commit() throws SQLException {
        connection.commit();
    }

    /** Commits, and promises that no statement follows. Closing then saves the round trip of a rollback. */
    public void finish() throws SQLException {
        commit();
        finished = true;
    }

    /** Never fails: what was committed stands, and a connection that cannot be tidied is broken for good. */
    @Override
    public void close() {
        try (connection) {
            // Turning auto-commit on commits, so it must not follow a rollback that failed.
            if (!finished) {
                connection.rollback();
            }
            sessionReset.close();
            connection.setAutoCommit(wasAutoCommit);
            if (formerNetworkTimeout != UNCHANGED) {
                connection.setNetworkTimeout(Runnable::run, formerNetworkTimeout);
            }
        } catch (SQLException | RuntimeException broken) {
            // The database rolls back for a session that has ended.
        }
    }
}
