package io.github.amqpcontract.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.JdbcSchema;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;

/** A service's tables on PostgreSQL or MySQL: its orders, ours, and those that it would write by hand in their place. */
public final class ShopDatabase implements AutoCloseable {
    private static final ObjectWriter JSON = new ObjectMapper().writerFor(Order.class);

    /** Enough for eight threads that commit, and as many that send. */
    private static final int CONNECTIONS = 20;

    @FunctionalInterface
    public interface Writes {
        void on(Connection connection) throws Exception;
    }

    private final HikariDataSource pool;
    private final boolean mySql;

    public ShopDatabase(String url) throws SQLException {
        pool = ConnectionPools.open(url, CONNECTIONS);
        mySql = !url.startsWith("jdbc:postgresql");
        JdbcSchema.migrate(pool).getOrThrow();
        execute("CREATE TABLE orders (number integer PRIMARY KEY, total numeric(12, 2))");
        execute("CREATE TABLE handled (id varchar(255) PRIMARY KEY)");
        execute("CREATE TABLE unsent (id " + (mySql ? "serial" : "bigserial")
                + " PRIMARY KEY, ordering_key varchar(255)," + " message_id varchar(255), body "
                + (mySql ? "longblob" : "bytea") + ")");
    }

    public DataSource pool() {
        return pool;
    }

    public boolean isMySql() {
        return mySql;
    }

    /** Empties the tables for the next round. */
    public void reset() throws SQLException {
        for (String table : List.of("orders", "handled", "unsent", "amqp_inbox", "amqp_outbox")) {
            execute("TRUNCATE TABLE " + table);
        }
    }

    public void requireOrders(int expected) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM orders")) {
            if (!count.next() || count.getInt(1) != expected) {
                throw new IllegalStateException("The database does not have " + expected + " orders.");
            }
        }
    }

    public void inTransaction(Writes writes) throws Exception {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            writes.on(connection);
            connection.commit();
        }
    }

    public static void insertOrder(Connection connection, Order order) throws SQLException {
        update(connection, "INSERT INTO orders VALUES (?, ?)", order.number(), order.total());
    }

    /** An inbox by hand. False for a repeat. */
    public boolean insertId(Connection connection, String id) throws SQLException {
        String insert = mySql
                ? "INSERT IGNORE INTO handled VALUES (?)"
                : "INSERT INTO handled VALUES (?) ON CONFLICT DO NOTHING";
        return update(connection, insert, id) == 1;
    }

    /** An outbox's row by hand. Nothing keeps a key's rows in the order of their commits. */
    public static void insertMessage(Connection connection, Order order) throws SQLException, IOException {
        update(
                connection,
                "INSERT INTO unsent (ordering_key, message_id, body) VALUES (?, ?, ?)",
                order.customer(),
                UUID.randomUUID().toString(),
                JSON.writeValueAsBytes(order));
    }

    /** What our inbox has the database do, with no library. The row expires, and counts only if the work was whole. */
    public void insertGuarded(Connection connection, String id, Order order) throws SQLException {
        if (mySql) {
            insertAndMark(connection, id, order);
        } else {
            insertBehindCursor(connection, id, order);
        }
    }

    private static void insertAndMark(Connection connection, String id, Order order) throws SQLException {
        String open = "INSERT IGNORE INTO amqp_inbox VALUES ('orders|shop|order', ?, FALSE, NOW(6) + INTERVAL 7 DAY)";
        if (update(connection, open, id) == 1) {
            insertOrder(connection, order);
            update(
                    connection,
                    "UPDATE amqp_inbox SET handled = TRUE WHERE source = 'orders|shop|order' AND message_id = ?",
                    id);
        }
    }

    /** The cursor fails any commit before the last statement, which in turn fails if the transaction was lost. */
    private static void insertBehindCursor(Connection connection, String id, Order order) throws SQLException {
        String open = """
                INSERT INTO amqp_inbox VALUES ('orders|shop|order', ?, TRUE, now() + INTERVAL '7 days') ON CONFLICT DO NOTHING;
                DECLARE guard CURSOR WITH HOLD FOR SELECT current_setting('no commit yet')""";
        if (update(connection, open, id) == 1) {
            insertOrder(connection, order);
        }
        update(connection, "CLOSE guard; COMMIT");
    }

    /** What our outbox has PostgreSQL do, with no library: lock the key, and insert a row that a dispatcher can find. */
    public static void insertLocked(Connection connection, Order order) throws SQLException, IOException {
        String insert = """
                INSERT INTO amqp_outbox_key VALUES (?) ON CONFLICT (ordering_key) DO UPDATE SET ordering_key = '' WHERE false;
                INSERT INTO amqp_outbox (ordering_key, message_id, exchange, routing_key, envelope, body)
                VALUES (?, ?, 'shop', 'order', '{}', ?)""";
        update(
                connection,
                insert,
                order.customer(),
                order.customer(),
                UUID.randomUUID().toString(),
                JSON.writeValueAsBytes(order));
    }

    @CanIgnoreReturnValue
    private static int update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return statement.executeUpdate();
        }
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            update(connection, sql);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
