package io.github.amqpcontract.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.jdbc.handling.InboxRecord;
import io.github.amqpcontract.jdbc.handling.SourceName;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which sources share their record of handled ids, and which do not. */
@AmqpTest
class InboxSourcesTest extends DatabaseTest {
    public record Change(@MessageId String orderId, String status) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue BILLING = Queue.classic("billing").deadLetterQueue();
    private static final Event<Change> CHANGED = Event.of(ORDERS, "order.{status}", Change.class);
    private static final Subscription<Change> PLACED = CHANGED.consumedBy(BILLING, "order.placed");
    private static final Subscription<Change> SHIPPED = CHANGED.consumedBy(BILLING, "order.shipped");

    @Test
    void twoSubscriptionsToOneEventEachHandleAnIdOnce(TestBroker broker) throws Exception {
        Inbox inbox = Inbox.of(database);
        closeAfter(broker.start(Worker.builder(Contract.of(PLACED, SHIPPED))
                .handle(PLACED, recording(inbox))
                .handle(SHIPPED, recording(inbox))));

        for (int round = 0; round < 2; round++) {
            broker.publish(CHANGED, new Change("o1", "placed"));
            broker.publish(CHANGED, new Change("o1", "shipped"));
            broker.awaitIdle(PLACED);
        }

        assertThat(effects()).containsExactlyInAnyOrder("o1 placed", "o1 shipped");
    }

    @Test
    void anIdRecordedUnderTheEventsNameCountsForAllOfItsSubscriptions() throws Throwable {
        recordUnderTheEventsName("o1", true);
        Inbox inbox = Inbox.of(database);

        deliver(inbox, PLACED, "o1", "placed");
        deliver(inbox, SHIPPED, "o1", "shipped");
        deliver(inbox, CHANGED.consumedBy(BILLING), "o1", "paid");
        deliver(inbox, SHIPPED, "o2", "shipped");

        assertThat(effects()).containsExactly("o2 shipped");
    }

    @Test
    void anUnfinishedRecordUnderTheEventsNameCountsForNone() throws Throwable {
        recordUnderTheEventsName("o1", false);
        Inbox inbox = Inbox.of(database);

        deliver(inbox, PLACED, "o1", "placed");
        deliver(inbox, SHIPPED, "o1", "shipped");

        assertThat(effects()).containsExactly("o1 placed", "o1 shipped");
    }

    @Test
    void aPatternJoinsTheNameOnlyWhereSubscriptionsCouldShareIt() throws Throwable {
        Inbox inbox = Inbox.of(database);

        deliver(inbox, PLACED, "o1", "placed");
        deliver(inbox, CHANGED.consumedBy(BILLING), "o2", "placed");
        deliver(inbox, Event.of(ORDERS, "order.paid", Change.class).consumedBy(BILLING, "order.#"), "o3", "paid");
        deliver(inbox, SHIPPED.via(Exchange.fanout("bridge")), "o4", "shipped");

        assertThat(column("SELECT source FROM amqp_inbox ORDER BY message_id"))
                .as("stored names, which later releases must still produce")
                .containsExactly(
                        "billing|orders|order.*|order.placed",
                        "billing|orders|order.*",
                        "billing|orders|order.paid",
                        "billing|orders|order.*|order.shipped");
    }

    @Test
    void longNamesThatDifferOnlyAtTheirEndStayApart() throws Exception {
        String beginning = "一".repeat(1200);
        List<Boolean> opened = new ArrayList<>();
        for (String name : List.of(beginning + "a", beginning + "b", beginning + "a")) {
            var record = new InboxRecord(new SourceName(name, name), "o1", Duration.ofDays(1));
            opened.add(Transaction.run(database, sql -> record.open(sql) && record.complete(sql)));
        }

        assertThat(opened).containsExactly(true, true, false);
    }

    @Test
    void sourcesUnderOneSourceNameShareTheirIdsAndAreWarnedOfOnce() throws Throwable {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            deliver(Inbox.of(database).sourceName("both"), PLACED, "o1", "placed");
            deliver(Inbox.of(database).sourceName("both"), PLACED, "o1", "placed");
            deliver(Inbox.of(database).sourceName("another"), SHIPPED, "o2", "shipped");
            assertThat(log.toString(UTF_8)).doesNotContain("sourceName");

            deliver(Inbox.of(database).sourceName("both"), SHIPPED, "o1", "shipped");
            deliver(Inbox.of(database).sourceName("both"), SHIPPED, "o1", "shipped");
        } finally {
            System.setErr(original);
        }

        assertThat(effects()).containsExactly("o1 placed", "o2 shipped");
        assertThat(log.toString(UTF_8))
                .containsOnlyOnce("share the sourceName \"both\"")
                .contains("order.placed", "order.shipped");
    }

    /** The row that the first release writes for any of the event's subscriptions on this queue. */
    private void recordUnderTheEventsName(String id, boolean handled) throws SQLException {
        execute("INSERT INTO amqp_inbox (source, message_id, handled, expires_at) VALUES ('billing|orders|order.*', '"
                + id + "', " + handled + ", " + engine.now() + " + INTERVAL '7' DAY)");
    }

    private static void deliver(Inbox inbox, Source<Change> source, String id, String status) throws Throwable {
        recording(inbox)
                .handle(Delivery.of(source, new Change(id, status)).getOrThrow())
                .getOrThrow();
    }

    private static Handler<Change> recording(Inbox inbox) {
        return inbox.once((delivery, connection) -> write(
                connection,
                delivery.payload().orderId() + " " + delivery.payload().status()));
    }
}
