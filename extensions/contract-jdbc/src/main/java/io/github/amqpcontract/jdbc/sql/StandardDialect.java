package io.github.amqpcontract.jdbc.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/** What PostgreSQL and H2 share: standard SQL, arrays, text of any length, and no locks on rows that do not exist. */
abstract class StandardDialect implements SqlDialect {
    private static final String FROM_NOW = "(CURRENT_TIMESTAMP + CAST(? AS BIGINT) * INTERVAL '0.001' SECOND)";

    /** False if the row exists. If another transaction is inserting it, this waits to see whether that commits. */
    @CanIgnoreReturnValue
    abstract boolean insertIfAbsent(SqlSession sql, String insert, Object... values) throws SQLException;

    @Override
    public String now() {
        return "CURRENT_TIMESTAMP";
    }

    @Override
    public String fromNow() {
        return FROM_NOW;
    }

    @Override
    public String fromEpoch() {
        return "(TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00+00' + CAST(? AS BIGINT) * INTERVAL '0.001' SECOND)";
    }

    @Override
    public String readable(String time) {
        return time;
    }

    @Override
    public String through(String table, String index) {
        return table;
    }

    @Override
    public String indexOrder(String first, String rest) {
        return first + ", " + rest;
    }

    @Override
    public List<ValueList> lists(Object[] values) {
        return values.length == 0 ? List.of() : List.of(new ValueList("= ANY(?)", List.of((Object) values)));
    }

    @Override
    public Object parameter(Object value) {
        return value;
    }

    @Override
    public String text(ResultSet row, String column) throws SQLException {
        return row.getString(column);
    }

    @Override
    public Instant instant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    @Override
    public Optional<String> sizeProblem(SqlSession sql, long bytes) {
        return Optional.empty();
    }

    @Override
    public void requireOwnTables(SqlSession sql) throws SQLException {
        sql.execute("SELECT " + inCurrentSchema("amqp_schema_version", "1"));
    }

    @Override
    public void runScript(SqlSession sql, String script) throws SQLException {
        sql.execute(script);
    }

    @Override
    public void beginOwnTransaction(SqlSession sql) {
        // The connection's own isolation level serves.
    }

    @Override
    public SessionReset beginDispatcherSession(SqlSession sql, Duration idleLimit) {
        return () -> {};
    }

    @Override
    public boolean insertCounted(SqlSession sql, String insert, String counter, Object... values) throws SQLException {
        return insertIfAbsent(sql, insert, values);
    }

    @Override
    public void createOffsetRow(SqlSession sql, String reader, String stream) throws SQLException {
        String insert = "INSERT INTO amqp_stream_offset (reader, stream) VALUES ("
                + inCurrentSchema("amqp_stream_offset", "?") + ", ?)";
        insertIfAbsent(sql, insert, reader, stream);
    }

    @Override
    public boolean openOffsetRow(SqlSession sql, String reader, String stream, long offset) throws SQLException {
        String begin = "UPDATE amqp_stream_offset SET handling = "
                + inCurrentSchema("amqp_stream_offset", "CAST(? AS BIGINT)")
                + " WHERE reader = ? AND stream = ? AND finished < ?";
        if (sql.update(begin, offset, reader, stream, offset) == 1) {
            return true;
        }
        createOffsetRow(sql, reader, stream);
        return sql.update(begin, offset, reader, stream, offset) == 1;
    }

    @Override
    public void deleteLocked(SqlSession sql, String table, String column, Object[] keys) throws SQLException {
        for (ValueList some : lists(keys)) {
            sql.update("DELETE FROM " + table + " WHERE " + column + " " + some.test(), some);
        }
    }
}
