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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates and upgrades the tables. The same SQL files are on the class path for Flyway, under
 * {@code db/amqp-contract/postgresql}, {@code db/amqp-contract/mysql} (for MariaDB too) and {@code db/amqp-contract/h2};
 * either way can follow the other. Version 3 locks the table of scheduled messages while it changes it, so dispatchers may
 * pause. Scheduling needs version 2, or 3 with an ordering key, and workflows need version 4.
 *
 * <ul>
 *   <li>{@code amqp_outbox}: each message, with its status (pending, parked or sent), lease and last error. One that expired
 *       there counts as sent, and its last error says so.
 *   <li>{@code amqp_outbox_scheduled}: each message whose time has not come.
 *   <li>{@code amqp_outbox_key}: a row to lock for each ordering key in use, and for each id that is being cancelled.
 *   <li>{@code amqp_inbox}: each handled message's source, id and expiry.
 *   <li>{@code amqp_stream_offset}: each reader's last finished offset.
 *   <li>{@code amqp_workflow}: each instance of a workflow, with its state and its timeout.
 *   <li>{@code amqp_schema_version}: the versions applied. The service's user needs {@code SELECT} on it.
 * </ul>
 *
 * <p>A body is stored as the bytes to publish. Properties and headers are JSON in {@code envelope}, marked
 * {@code "format": 1}, and headers keep their AMQP types. Later releases read every earlier format. A dispatcher parks a row
 * in a format that it does not know, so upgrade dispatchers before writers. In keys, ids and routes, a backslash is stored as
 * {@code \\} and a NUL as {@code \0}. A partition key that is empty or longer than 255 characters is stored as {@code \#} and
 * its SHA-256, and so is a source of more than 2,048 bytes on MySQL and MariaDB.
 *
 * <p>On those two, text is UTF-8 in binary columns, so select {@code CONVERT(last_error USING utf8mb4)} to read one. Times
 * are in UTC. The library's own transactions are READ COMMITTED, and MariaDB's {@code innodb_snapshot_isolation} does not
 * apply to its statements. A dispatcher sets {@code wait_timeout} to its lease while it has a connection, so that the
 * server frees its locks if it freezes.
 */
public final class JdbcSchema {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcSchema.class);

    /** In order, from version 1. Each records its own version. A released file never changes. */
    private static final List<String> FILES = List.of(
            "V1__outbox_inbox_and_offsets.sql",
            "V2__scheduled_messages.sql",
            "V3__ordered_scheduled_messages.sql",
            "V4__workflows.sql");

    private JdbcSchema() {}

    /**
     * Applies the versions that the connections' current schema lacks, and gives the version that it then has. Any
     * number of processes may do so at once. Tables that are up to date, or newer, are only read. Never an Err.
     */
    @CheckReturnValue
    public static Result<Integer, Void> migrate(DataSource dataSource) {
        Result<Integer, Void> found = Transaction.attempt(dataSource, SchemaVersion::read);
        if (found instanceof Result.Ok<Integer, Void> version && version.value() >= FILES.size()) {
            return found;
        }
        try {
            boolean hidesOthers = found.isDefect() && seesOnlyAnotherSchemasTables(dataSource);
            int version = Transaction.run(dataSource, sql -> sql.dialect().upgradeInTurn(sql, JdbcSchema::upgrade));
            if (hidesOthers) {
                LOG.warn(
                        "Made new amqp_* tables in the current schema, though another schema on the search path has some."
                                + " If those are this service's, move them here: their messages, ids and offsets are not seen");
            }
            return Result.ok(version);
        } catch (SQLException | RuntimeException failure) {
            return Result.defect(failure);
        }
    }

    /** Asks in this order, because another process may be making ours. */
    private static boolean seesOnlyAnotherSchemasTables(DataSource dataSource) {
        try {
            Transaction.run(dataSource, sql -> sql.numbers("SELECT version FROM amqp_schema_version"));
            return Transaction.attempt(dataSource, SchemaVersion::read).isDefect();
        } catch (SQLException noTables) {
            return false;
        }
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
