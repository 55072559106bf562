package io.github.amqpcontract.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.examples.Orders.OrderPlaced;
import io.github.amqpcontract.examples.Orders.Ship;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The tests of an inbox and an outbox that Testing shows. */
@AmqpTest
class InvoicingTest {
    private final OrderPlaced order = Orders.order("A-1", "25.00");
    private final JdbcDataSource database = new JdbcDataSource();
    private final Outbox outbox = Outbox.of(database);

    /** The gateway is down at first. */
    private final Handler<OrderPlaced> billing = Inbox.of(database)
            .once((delivery, connection) -> delivery.attempt() == 1
                    ? Handler.retry("gateway down")
                    : Handler.after(outbox.add(
                            connection, Orders.SHIP, new Ship(delivery.payload().orderId()))));

    @BeforeEach
    void createTables() {
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        JdbcSchema.migrate(database).getOrThrow();
    }

    @Test
    void shipsOnceTheRetryHasBilled(TestBroker broker) {
        broker.start(Worker.builder(Orders.CONTRACT).partial().handle(Orders.BILL, billing));
        try (var dispatcher =
                outbox.dispatcher(broker.client(Orders.CONTRACT)).start().getOrThrow()) {
            broker.publish(Orders.PLACED, order);

            broker.advance(Duration.ofMinutes(1));

            assertEquals(List.of(new Ship("A-1")), broker.published(Orders.SHIP));
        }
    }

    @Test
    void shipsOnASecondAttemptWithNoBroker() throws Throwable {
        Outgoing<OrderPlaced> message = Orders.PLACED.message(order).header("x-source", "web");
        Delivery<OrderPlaced> second = Delivery.of(Orders.BILL, message, 2).getOrThrow();

        assertTrue(billing.handle(second).isOk());

        assertEquals(List.of(new Ship("A-1")), outbox.unsent(Orders.SHIP).getOrThrow());
    }
}
