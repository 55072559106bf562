package io.github.amqpcontract.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.postgres.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** The databases that every test runs on. */
enum TestDatabase {
    POSTGRESQL {
        @Override
        DataSource create() {
            return Postgres.pool(Server.INSTANCE.newSchema(), 12);
        }

        @Override
        AutoCloseable outage(DataSource source) {
            Server.INSTANCE.stop();
            return Server.INSTANCE::resume;
        }

        @Override
        void drop(DataSource source) {
            ((HikariDataSource) source).close();
        }
    },
    H2 {
        @Override
        DataSource create() {
            JdbcDataSource source = new JdbcDataSource();
            source.setURL("jdbc:h2:mem:" + UUID.randomUUID());
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("SET DB_CLOSE_DELAY -1; SET DEFAULT_LOCK_TIMEOUT 60000");
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            return source;
        }

        /** Exclusive mode ends every other session, and refuses new ones. */
        @Override
        AutoCloseable outage(DataSource source) throws SQLException {
            Connection connection = source.getConnection();
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET EXCLUSIVE 2");
            }
            return connection;
        }

        @Override
        void drop(DataSource source) throws SQLException {
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("SHUTDOWN");
            }
        }
    };

    /** An empty database. */
    abstract DataSource create();

    /** Takes the database away until the result is closed. */
    abstract AutoCloseable outage(DataSource source) throws SQLException;

    abstract void drop(DataSource source) throws SQLException;

    private static final class Server {
        static final Postgres INSTANCE = Postgres.start("fsync=off");
    }
}
