package io.github.amqpcontract.jdbc.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Runs statements on one connection. Every value is a parameter; a {@code Duration} is bound in milliseconds. */
public final class SqlSession {
    /** The database's own time plus a {@code Duration} parameter, so that no two machines' clocks need agree. */
    public static final String FROM_NOW = "(CURRENT_TIMESTAMP + CAST(? AS BIGINT) * INTERVAL '0.001' SECOND)";

    /** The longest time that {@link #FROM_NOW} is given. */
    public static final Duration LONGEST = Duration.ofDays(36_500);

    private static final String UNIQUE_VIOLATION = "23505";

    /** Reads the current row. */
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final SqlDialect dialect;

    public SqlSession(Connection connection) throws SQLException {
        this.connection = connection;
        this.dialect = SqlDialect.of(connection);
    }

    public SqlDialect dialect() {
        return dialect;
    }

    /** Runs one or more statements that have no parameters. */
    public void execute(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(script);
        }
    }

    /** Gives the number of rows changed. */
    @CanIgnoreReturnValue
    public int update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate();
        }
    }

    /** Runs a statement once for each set of values. */
    public void updateEach(String sql, List<Object[]> sets) throws SQLException {
        if (sets.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (Object[] values : sets) {
                bind(statement, values);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    /** False if the row exists. If another transaction is inserting it, this waits to see whether that commits. */
    @CanIgnoreReturnValue
    public boolean insertIfAbsent(String insert, Object... values) throws SQLException {
        if (dialect == SqlDialect.POSTGRESQL) {
            return update(insert + " ON CONFLICT DO NOTHING", values) == 1;
        }
        try {
            return update(insert, values) == 1;
        } catch (SQLException failure) {
            if (UNIQUE_VIOLATION.equals(failure.getSQLState())) {
                return false;
            }
            throw failure;
        }
    }

    public <T> List<T> query(String sql, Reader<T> reader, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while (rows.next()) {
                    all.add(reader.read(rows));
                }
                return all;
            }
        }
    }

    /** The first column of each row. */
    public List<Long> numbers(String sql, Object... values) throws SQLException {
        return query(sql, row -> row.getLong(1), values);
    }

    /** One parameter for {@code = ANY(?)}. */
    public static Object ids(Collection<Long> ids) {
        return ids.toArray(Long[]::new);
    }

    /** One parameter for {@code = ANY(?)}. */
    public static Object texts(Collection<String> texts) {
        return texts.toArray(String[]::new);
    }

    private static void bind(PreparedStatement statement, Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i] instanceof Duration time ? time.toMillis() : values[i]);
        }
    }
}
