package io.github.amqpcontract.micrometer;

import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.jdbcx.JdbcDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** An H2 database with the outbox's tables, which counts the connections that it is asked for and can hold them up. */
final class WatchedDatabase extends DelegatingDataSource implements AutoCloseable {
    final AtomicInteger borrowed = new AtomicInteger();
    volatile CompletableFuture<Void> answering = CompletableFuture.completedFuture(null);

    private final Connection own;

    WatchedDatabase() throws SQLException {
        var h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:" + UUID.randomUUID());
        setTargetDataSource(h2);
        own = h2.getConnection();
        own.setAutoCommit(false);
        JdbcSchema.migrate(h2).getOrThrow();
    }

    @Override
    public Connection getConnection() throws SQLException {
        borrowed.incrementAndGet();
        answering.join();
        return super.getConnection();
    }

    void addOrder(Outbox outbox) throws SQLException {
        outbox.add(own, MeteredShop.PLACED, MeteredShop.ORDER).getOrThrow();
        own.commit();
    }

    void execute(String sql) throws SQLException {
        try (var statement = own.createStatement()) {
            statement.execute(sql);
        }
        own.commit();
    }

    @Override
    public void close() throws SQLException {
        answering.complete(null);
        own.close();
    }
}
