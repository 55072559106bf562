package io.github.amqpcontract.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Orders.OrderPlaced;
import io.github.amqpcontract.examples.Orders.Ship;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** An order that commits is billed and shipped once, though its event comes twice. One that rolls back sends nothing. */
final class OutboxDemo {
    private final DataSource dataSource;
    private final Outbox outbox;
    private final DemoTranscript transcript;

    private OutboxDemo(DataSource dataSource, DemoTranscript transcript) {
        this.dataSource = dataSource;
        this.transcript = transcript;
        JdbcSchema.migrate(dataSource).getOrThrow();
        outbox = Outbox.of(dataSource);
    }

    static void play(TestBroker broker, DemoTranscript transcript) throws SQLException {
        var h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:" + UUID.randomUUID());
        // The database lives as long as this connection.
        try (Connection connection = h2.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE orders (id varchar); CREATE TABLE invoices (id varchar)");
            new OutboxDemo(h2, transcript).play(broker);
        }
        transcript.check(
                "A-1: stored together with its event",
                "A-2: rolled back, and its event with it",
                "Waiting in the outbox: 1. Starting a dispatcher",
                "A-1: delivered to billing",
                "A-1: invoice written, and shipping added to the outbox, in one transaction",
                "Sent to shipping: {\"orderId\":\"A-1\"}",
                "Publishing the event again, as a dispatcher would after a crash",
                "A-1: delivered to billing",
                "Orders: 1. Invoices: 1. Waiting in the outbox: 0");
    }

    private void play(TestBroker broker) throws SQLException {
        OrderPlaced order = Orders.order("A-1", "25.00");
        place(order);
        transcript.tell("A-1: stored together with its event");
        abandon(Orders.order("A-2", "40.00"));
        transcript.tell("A-2: rolled back, and its event with it");
        transcript.tell("Waiting in the outbox: " + waiting() + ". Starting a dispatcher");

        Client client = broker.client(Orders.CONTRACT);
        Handler<OrderPlaced> billing = billing();
        broker.start(Worker.builder(Orders.CONTRACT).partial().handle(Orders.BILL, delivery -> {
            transcript.tell(delivery.payload().orderId() + ": delivered to billing");
            return billing.handle(delivery);
        }));
        OutboxDispatcher dispatcher = outbox.dispatcher(client).start().getOrThrow();
        try (dispatcher) {
            byte[] shipment = broker.take("shipping", 1).get(0).body();
            transcript.tell("Sent to shipping: " + new String(shipment, UTF_8));

            transcript.tell("Publishing the event again, as a dispatcher would after a crash");
            client.publish(Orders.PLACED, order).getOrThrow();
            broker.awaitQuiet();
        }
        transcript.tell("Orders: " + count("orders") + ". Invoices: " + count("invoices") + ". Waiting in the outbox: "
                + waiting());
    }

    private void place(OrderPlaced order) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            connection.setAutoCommit(false);
            insert(connection, "orders", order);
            outbox.add(connection, Orders.PLACED.message(order), order.orderId())
                    .getOrThrow();
            connection.commit();
        }
    }

    private void abandon(OrderPlaced order) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            connection.setAutoCommit(false);
            insert(connection, "orders", order);
            outbox.add(connection, Orders.PLACED, order).getOrThrow();
            connection.rollback();
        }
    }

    private Handler<OrderPlaced> billing() {
        Handler<OrderPlaced> billing = Inbox.of(dataSource).once((delivery, connection) -> {
            OrderPlaced order = delivery.payload();
            insert(connection, "invoices", order);
            outbox.add(connection, Orders.SHIP, new Ship(order.orderId())).getOrThrow();
            transcript.tell(
                    order.orderId() + ": invoice written, and shipping added to the outbox, in one transaction");
            return Result.ok();
        });
        return billing;
    }

    private long waiting() {
        return outbox.backlog().getOrThrow().pending();
    }

    private long count(String table) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT count(*) FROM " + table)) {
            rows.next();
            return rows.getLong(1);
        }
    }

    private static void insert(Connection connection, String table, OrderPlaced order) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("INSERT INTO " + table + " VALUES (?)")) {
            statement.setString(1, order.orderId());
            statement.executeUpdate();
        }
    }
}
