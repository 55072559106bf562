package io.github.amqpcontract.jdbc.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * A column of due times, which a test can bring forward. All four values are SQL of our own.
 *
 * @param id a column of numbers that identifies a row
 * @param rows the condition for the rows that count
 */
public record StoredTimes(String table, String id, String column, String rows) {

    /** Text that is equal for two sources of the same tables. It may hold a password, so it is never shown. */
    public static String locate(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return connection.getMetaData().getURL() + " " + connection.getCatalog() + " " + connection.getSchema();
        }
    }

    /** How long it is, by the database's clock, until the earliest time that has not come. */
    public Optional<Duration> untilNext(SqlSession sql) throws SQLException {
        SqlDialect dialect = sql.dialect();
        return sql
                .query(
                        "SELECT " + dialect.readable(column) + " AS due, " + dialect.readable(dialect.now())
                                + " AS asked FROM " + future(sql) + " ORDER BY " + column + " LIMIT 1",
                        row -> Duration.between(dialect.instant(row, "asked"), dialect.instant(row, "due")))
                .stream()
                .findFirst();
    }

    /** Times that have come are moved too, so that none of the others overtakes them. */
    public void bringForward(SqlSession sql, Duration time) throws SQLException {
        SqlDialect dialect = sql.dialect();
        List<Object[]> moved = sql.query(
                "SELECT " + id + ", " + dialect.readable(column) + " AS due FROM " + table + " WHERE " + rows, row ->
                        new Object[] {millis(dialect.instant(row, "due").minus(time)), row.getLong(1)});
        sql.updateEach(
                "UPDATE " + table + " SET " + column + " = " + dialect.fromEpoch() + " WHERE " + id + " = ? AND "
                        + rows,
                moved);
    }

    private static long millis(Instant time) {
        return Math.max(0, time.toEpochMilli());
    }

    private String future(SqlSession sql) {
        return table + " WHERE " + rows + " AND " + column + " > "
                + sql.dialect().now();
    }
}
