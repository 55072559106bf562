package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

@AmqpTest
class OutboxReplacedQueueTest extends DatabaseTest {
    public record Order(int number) {}

    private static final Queue OLD = Queue.classic("billing").deadLetterQueue();
    private static final Command<Order> BILL =
            Command.of(Queue.quorum("billing-2").deadLetterQueue().replaces(OLD), Order.class);

    @Test
    void aCommandThatWasAddedBeforeARollbackReachesTheOldQueue(TestBroker broker) throws Exception {
        Outbox outbox = Outbox.of(database);
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            outbox.add(connection, BILL.message(new Order(1))).getOrThrow();
            connection.commit();
        }

        closeAfter(outbox.dispatcher(broker.client(Contract.of(Command.of(OLD, Order.class))))
                .start()
                .getOrThrow());

        broker.awaitDepth("billing", 1);
    }
}
