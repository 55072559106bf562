package io.github.amqpcontract.bench.sections;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.postgres.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** An outbox for one round. Closing it drops the table. */
final class OutboxTable implements AutoCloseable {
    private static final String COPIES = """
            WITH original AS (DELETE FROM amqp_outbox RETURNING *), plan (sent, pending, keys) AS (VALUES (?, ?, ?))
            INSERT INTO amqp_outbox (ordering_key, message_id, exchange, routing_key, envelope, body, status, due_at, sent_at)
            SELECT CASE WHEN keys = 0 THEN '' ELSE 'customer-' || n % greatest(keys, 1) END, gen_random_uuid(),
                   exchange, routing_key, envelope, body, CASE WHEN n > sent THEN 'pending' ELSE 'sent' END,
                   CASE WHEN n > sent THEN due_at END, CASE WHEN n <= sent THEN now() END
            FROM original, plan, generate_series(1, sent + pending) n""";

    private final HikariDataSource pool;

    OutboxTable(Postgres postgres) {
        pool = Postgres.pool(postgres.newSchema(), 2);
        JdbcSchema.migrate(pool).getOrThrow();
    }

    static String serverVersion(Postgres postgres) throws SQLException {
        try (Connection connection = DriverManager.getConnection(postgres.newSchema())) {
            return Integer.toString(connection.getMetaData().getDatabaseMajorVersion());
        }
    }

    Outbox outbox() {
        return Outbox.of(pool);
    }

    /** The library writes one row and the server copies it, as adding a million would take minutes. */
    void fill(Outgoing<?> message, int sent, int pending, int keys) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement copies = connection.prepareStatement(COPIES)) {
            connection.setAutoCommit(false);
            outbox().add(connection, message).getOrThrow();
            copies.setInt(1, sent);
            copies.setInt(2, pending);
            copies.setInt(3, keys);
            copies.executeUpdate();
            connection.commit();
        }
        execute("VACUUM ANALYZE amqp_outbox");
        execute("CHECKPOINT");
    }

    @Override
    public void close() throws SQLException {
        try (pool) {
            execute("DROP TABLE amqp_outbox");
        }
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
