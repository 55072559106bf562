package io.github.amqpcontract.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;

/**
 * Creates and upgrades the tables. The same SQL files are on the class path for Flyway, under
 * {@code db/amqp-contract/postgresql}, {@code db/amqp-contract/mysql} (for MariaDB too) and {@code db/amqp-contract/h2};
 * either way can follow the other.
 */
public final class JdbcSchema {
    /** In order, from version 1. Each records its own version. A released file never changes. */
    private static final List<String> FILES = List.of("V1__outbox_inbox_and_offsets.sql", "V2__scheduled_messages.sql");

    private JdbcSchema() {}

    /**
     * Applies the versions that the connections' current schema lacks, and gives the version that it then has. Any
     * number of processes may do so at once. Tables that are up to date, or newer, are only read. Never an Err.
     */
    @CheckReturnValue
    public static Result<Integer, Void> migrate(DataSource dataSource) {
        Result<Integer, Void> found = Transaction.attempt(dataSource, SchemaVersion::read);
        return found instanceof Result.Ok<Integer, Void> version && version.value() >= FILES.size()
                ? found
                : Transaction.attempt(dataSource, sql -> sql.dialect().upgradeInTurn(sql, JdbcSchema::upgrade));
    }

    private static int upgrade(SqlSession sql) throws SQLException {
        sql.execute("CREATE TABLE IF NOT EXISTS amqp_schema_version (version integer PRIMARY KEY)");
        for (int applied = SchemaVersion.read(sql); applied < FILES.size(); applied++) {
            sql.dialect().runScript(sql, script(sql.dialect(), FILES.get(applied)));
        }
        return SchemaVersion.read(sql);
    }

    private static String script(SqlDialect dialect, String file) {
        String path = "/db/amqp-contract/" + dialect.schemaFolder() + "/" + file;
        try (InputStream script = Objects.requireNonNull(JdbcSchema.class.getResourceAsStream(path), path)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
