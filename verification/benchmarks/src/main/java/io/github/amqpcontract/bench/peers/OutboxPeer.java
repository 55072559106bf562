package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;

/** A running outbox, which sends each order to {@link OrderWorkload#QUORUM} in no particular order. Thread-safe. */
public interface OutboxPeer extends AutoCloseable {
    /** Commits the order's row and its message in one transaction. */
    void place(Order order) throws Exception;

    /** It wakes its dispatcher after each commit, as the Spring Boot starter does. */
    static OutboxPeer ours(BenchEnvironment bench, ShopDatabase database) {
        Outbox outbox = Outbox.of(database.pool());
        Client client = Client.builder(OrderWorkload.QUORUM.contract())
                .uri(bench.uri())
                .connect()
                .getOrThrow();
        OutboxDispatcher dispatcher = outbox.dispatcher(client).start().getOrThrow();
        return new OutboxPeer() {
            @Override
            public void place(Order order) throws Exception {
                database.inTransaction(connection -> {
                    ShopDatabase.insertOrder(connection, order);
                    outbox.add(connection, OrderWorkload.QUORUM.orders(), order).getOrThrow();
                });
                dispatcher.wake();
            }

            @Override
            public void close() {
                dispatcher.close();
                client.close();
            }
        };
    }
}
