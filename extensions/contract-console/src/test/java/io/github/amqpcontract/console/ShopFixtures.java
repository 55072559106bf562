package io.github.amqpcontract.console;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.tools.AsyncApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** A contract with all that the console can show beside dead letters, with its database and its deployed services. */
final class ShopFixtures {
    record OrderNote(String region, String id) {}

    static final String LONG_NAME = "com.example.fulfilment.warehouse.requests.";
    static final Exchange SHOP = Exchange.topic("shop");
    static final Queue OLD_BILLING = Queue.classic("billing").deadLetterQueue();
    public static final Event<OrderNote> PLACED =
            Event.of(SHOP, "order.{region}.placed", OrderNote.class).delayable(Duration.ofSeconds(3));
    public static final Event<OrderNote> UNHEARD =
            Event.of(SHOP, "unheard", OrderNote.class).externalConsumers();
    public static final Subscription<OrderNote> BILL =
            PLACED.consumedBy(Queue.quorum("billing-2").deadLetterQueue().replaces(OLD_BILLING));
    public static final Subscription<byte[]> AUDIT = Event.of(SHOP, "order.any", Schema.bytes())
            .consumedBy(Queue.classic("audit").dropPoison(), "order.#");
    public static final Binding EUROPE = Binding.of(SHOP, Queue.classic(LONG_NAME + "europe"), "order.eu.*");
    public static final Binding AMERICA = Binding.of(SHOP, Queue.classic(LONG_NAME + "america"), "order.us.*");
    static final Contract CONTRACT = Contract.of(ShopFixtures.class);

    private ShopFixtures() {}

    /** As it is after the deploy, with three orders in the queue that is to be replaced. */
    static void declare(TestBroker broker) {
        broker.declare(Contract.of(PLACED.consumedBy(OLD_BILLING)));
        IntStream.range(0, 3).forEach(n -> broker.publish(PLACED, new OrderNote("eu", "A-" + n)));
        broker.declare(CONTRACT);
    }

    /** Records three services there. One has a queue that this contract does not know. */
    static Path deployed(Path folder) throws IOException {
        Files.createDirectories(folder);
        Subscription<OrderNote> count =
                PLACED.consumedBy(Queue.quorum("analytics").dropPoison());
        Map<String, AsyncApi> services = Map.of(
                "storefront", AsyncApi.of(CONTRACT).publishes("PLACED").handles(),
                "accounts", AsyncApi.of(CONTRACT).publishes().handles("BILL"),
                "insights", AsyncApi.of(Contract.of(count)).publishes().handles("analytics"));
        for (Map.Entry<String, AsyncApi> service : services.entrySet()) {
            Files.writeString(
                    folder.resolve(service.getKey() + ".json"),
                    service.getValue().service(service.getKey()).json().getOrThrow());
        }
        return folder;
    }

    /** It has two pending rows and a parked one, and four instances. */
    static DataSource database() throws SQLException {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        JdbcSchema.migrate(database).getOrThrow();
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (String id : List.of("refused", "second", "third")) {
                Outbox.of(database)
                        .add(connection, PLACED.message(new OrderNote("eu", id)).messageId(id))
                        .getOrThrow();
            }
            sql.execute(
                    "UPDATE amqp_outbox SET status = 'parked', failures = 3, last_error = 'no queue takes <b>it</b>'"
                            + " WHERE message_id = 'refused'");
            sql.execute("INSERT INTO amqp_workflow (workflow, instance_key, state, ended, entered_at) VALUES"
                    + " ('booking', 'P-2', 'Paying', FALSE, CURRENT_TIMESTAMP - INTERVAL '1' HOUR),"
                    + " ('booking', 'P-1', 'Paying', FALSE, CURRENT_TIMESTAMP - INTERVAL '2' HOUR),"
                    + " ('booking', 'P-3', 'Printing', FALSE, CURRENT_TIMESTAMP),"
                    + " ('booking', 'P-0', 'Done', TRUE, CURRENT_TIMESTAMP)");
            connection.commit();
        }
        return database;
    }
}
