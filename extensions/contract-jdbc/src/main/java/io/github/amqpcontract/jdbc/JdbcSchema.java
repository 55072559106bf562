package io.github.amqpcontract.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import javax.sql.DataSource;

/**
 * Creates and upgrades the tables. The same SQL files are on the class path for Flyway, under
 * {@code db/amqp-contract/postgresql} and {@code db/amqp-contract/h2}; either way can follow the other.
 */
public final class JdbcSchema {
    /** In order, from version 1. Each records its own version. A released file never changes. */
    private static final List<String> FILES = List.of("V1__outbox_inbox_and_offsets.sql");

    /** The advisory lock's number: "amqpjdbc" in ASCII. */
    private static final long LOCK = 0x616d71706a646263L;

    /** H2 commits each DDL statement, so it has no lock to hold. Whoever loses a race for a name starts again. */
    private static final int H2_TRIES = 30;

    private JdbcSchema() {}

    /**
     * Applies the versions that the connections' current schema lacks, and gives the version that it then has. Any
     * number of processes may do so at once. Tables that are up to date, or newer, are only read. Never an Err.
     */
    @CheckReturnValue
    public static Result<Integer, Void> migrate(DataSource dataSource) {
        Result<Integer, Void> found = Transaction.attempt(dataSource, JdbcSchema::version);
        return found instanceof Result.Ok<Integer, Void> version && version.value() >= FILES.size()
                ? found
                : Transaction.attempt(
                        dataSource, sql -> sql.dialect() == SqlDialect.H2 ? upgradeH2(sql) : upgradePostgres(sql));
    }

    /** Fails, saying what to do, unless the tables are there. */
    static int require(SqlSession sql) throws SQLException {
        try {
            int version = version(sql);
            if (version >= FILES.size()) {
                return version;
            }
            throw new SQLException("they have version " + version);
        } catch (SQLException missing) {
            throw new SQLException(
                    "Version " + FILES.size() + " of contract-jdbc's tables is needed. Call"
                            + " JdbcSchema.migrate(dataSource), or apply the SQL files under db/amqp-contract: "
                            + missing.getMessage(),
                    missing.getSQLState(),
                    missing);
        }
    }

    private static int upgradePostgres(SqlSession sql) throws SQLException {
        // At a stricter level, the wait for the lock would leave us a snapshot from before the winner's work.
        sql.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(" + LOCK + ")");
        return upgrade(sql);
    }

    private static synchronized int upgradeH2(SqlSession sql) throws SQLException {
        for (int tries = 1; ; tries++) {
            try {
                return upgrade(sql);
            } catch (SQLException failure) {
                if (tries == H2_TRIES) {
                    throw failure;
                }
            }
        }
    }

    private static int upgrade(SqlSession sql) throws SQLException {
        sql.execute("CREATE TABLE IF NOT EXISTS amqp_schema_version (version integer PRIMARY KEY)");
        for (int applied = version(sql); applied < FILES.size(); applied++) {
            sql.execute(script(sql.dialect(), FILES.get(applied)));
        }
        return version(sql);
    }

    private static int version(SqlSession sql) throws SQLException {
        return sql.numbers("SELECT COALESCE(MAX(version), 0) FROM amqp_schema_version")
                .get(0)
                .intValue();
    }

    private static String script(SqlDialect dialect, String file) {
        String path = "/db/amqp-contract/" + dialect.name().toLowerCase(Locale.ROOT) + "/" + file;
        try (InputStream script = Objects.requireNonNull(JdbcSchema.class.getResourceAsStream(path), path)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
