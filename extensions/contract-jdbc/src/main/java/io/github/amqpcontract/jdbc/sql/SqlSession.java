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
    /** The longest time that {@link SqlDialect#fromNow} is given. */
    public static final Duration LONGEST = Duration.ofDays(36_500);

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

    /** Runs SQL that has no parameters. */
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

    /** Runs an {@code INSERT ... ON DUPLICATE KEY UPDATE} that changes any row it meets. True for a new row. */
    boolean upsert(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            // Before execute(), Connector/J would ask the server whether the session is read-only.
            statement.executeUpdate();
            // A changed row counts as two. Connector/J's compensateOnDuplicateKeyUpdateCounts hides that in its
            // other counts.
            return statement.getLargeUpdateCount() == 1;
        }
    }

    /** Runs a statement once for each set of values. */
    public void updateEach(String sql, List<Object[]> sets) throws SQLException {
        if (sets.isEmpty()) {
            return;
        }
        if (sets.size() == 1) {
            update(sql, sets.get(0));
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

    /** The ids, in one list for each statement that they need. */
    public List<ValueList> ids(Collection<Long> ids) {
        return dialect.lists(ids.toArray(Long[]::new));
    }

    private void bind(PreparedStatement statement, Object[] values) throws SQLException {
        int index = 1;
        for (Object value : values) {
            if (value instanceof ValueList list) {
                for (Object item : list.parameters()) {
                    statement.setObject(index++, dialect.parameter(item));
                }
            } else {
                statement.setObject(
                        index++, value instanceof Duration time ? time.toMillis() : dialect.parameter(value));
            }
        }
    }
}
