package io.github.amqpcontract.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.postgres.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

final class PostgresTestDatabase implements TestDatabase {
    @Override
    public DataSource create() {
        return Postgres.pool(Server.INSTANCE.newSchema(), 12);
    }

    @Override
    public DataSource inFrontOf(DataSource other) throws SQLException {
        try (Connection connection = other.getConnection()) {
            return Postgres.pool(Server.INSTANCE.newSchema() + "," + connection.getSchema(), 2);
        }
    }

    @Override
    public AutoCloseable outage(DataSource source) {
        Server.INSTANCE.stop();
        return Server.INSTANCE::resume;
    }

    @Override
    public void drop(DataSource source) {
        ((HikariDataSource) source).close();
    }

    @Override
    public long blockedTransactions(DataSource source) throws SQLException {
        return Transaction.run(source, sql -> sql.numbers("SELECT pid FROM pg_locks WHERE NOT granted"))
                .size();
    }

    @Override
    public String vendor() {
        return "postgresql";
    }

    @Override
    public List<String> releasedFileDigests() {
        return List.of("2761947ceecce484", "f86dc9f8019d5dcc");
    }

    @Override
    public String shortLockTimeout() {
        return "SET LOCAL lock_timeout = 10";
    }

    @Override
    public List<String> statementTimeout() {
        return List.of("SET LOCAL statement_timeout = 50", "SELECT pg_sleep(60)");
    }

    @Override
    public String toString() {
        return "PostgreSQL";
    }

    private static final class Server {
        static final Postgres INSTANCE = Postgres.start("fsync=off");
    }
}
