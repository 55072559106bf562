package io.github.amqpcontract.jdbc;

import static io.github.amqpcontract.worker.Settlement.Action.HANDLED;
import static io.github.amqpcontract.worker.Settlement.Action.REPEAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.jdbc.handling.InboxRows;
import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.Worker;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Which sources share their record of handled ids, and which do not. */
@AmqpTest
class InboxSourcesTest extends DatabaseTest {
    public record Change(@MessageId String orderId, String status) {}

    public sealed interface Step {}

    public record Packed(@MessageId String orderId) implements Step {}

    public record Sent(@MessageId String orderId) implements Step {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue BILLING = Queue.classic("billing").deadLetterQueue();
    private static final Event<Change> CHANGED = Event.of(ORDERS, "order.{status}", Change.class);
    private static final Subscription<Change> EVERY = CHANGED.consumedBy(BILLING);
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
    void oneSubscriptionHandlesAnIdOnceForEachRoutingKeyAndCountsTheRepeats(TestBroker broker) throws Exception {
        List<Settlement.Action> actions = new CopyOnWriteArrayList<>();
        closeAfter(broker.start(Worker.builder(Contract.of(EVERY))
                .onSettled(settlement -> actions.add(settlement.action()))
                .handle(EVERY, recording(Inbox.of(database)))));

        for (String status : List.of("placed", "paid", "shipped", "paid")) {
            broker.publish(CHANGED, new Change("o1", status));
        }

        eventually(() -> assertThat(actions).containsExactlyInAnyOrder(HANDLED, HANDLED, HANDLED, REPEAT));
        assertThat(effects()).containsExactlyInAnyOrder("o1 placed", "o1 paid", "o1 shipped");
    }

    @Test
    void aRepeatThatComesBackFromARetryIsStillARepeat(TestBroker broker) throws Exception {
        Subscription<Change> retried = CHANGED.consumedBy(BILLING.retry(Retry.immediateRequeue()));
        Handler<Change> once = recording(Inbox.of(database));
        AtomicInteger calls = new AtomicInteger();
        closeAfter(broker.start(Worker.builder(Contract.of(retried))
                .handle(
                        retried,
                        delivery -> once.handle(delivery)
                                .flatMap(none ->
                                        calls.incrementAndGet() == 1 ? Handler.retry("afterwards") : Result.ok()))));

        broker.publish(CHANGED, new Change("o1", "paid"));

        eventually(() -> assertThat(calls).hasValue(2));
        assertThat(effects()).containsExactly("o1 paid");
    }

    @Test
    void aSourceNameKeepsRoutingKeysApartToo() throws Throwable {
        for (String status : List.of("placed", "paid", "paid")) {
            deliver(Inbox.of(database).sourceName("billing"), EVERY, "o1", status);
        }

        assertThat(effects()).containsExactly("o1 placed", "o1 paid");
    }

    @Test
    void theCasesOfASealedTypeMayShareAnIdAndARoutingKey() throws Throwable {
        Source<Step> steps = Event.of(ORDERS, "step", Step.class).consumedBy(BILLING);
        Handler<Step> handler = Inbox.of(database)
                .once((delivery, connection) ->
                        write(connection, delivery.payload().getClass().getSimpleName()));

        for (Step step : List.of(new Packed("o1"), new Sent("o1"), new Packed("o1"))) {
            handler.handle(Delivery.of(steps, step).getOrThrow()).getOrThrow();
        }

        assertThat(effects()).containsExactly("Packed", "Sent");
    }

    @Test
    void aKeyFunctionAloneSaysWhatARepeatIs() throws Throwable {
        Handler<Change> handler = Inbox.of(database)
                .once(
                        delivery -> delivery.payload().orderId(),
                        (delivery, connection) ->
                                write(connection, delivery.payload().status()));

        handler.handle(delivery(EVERY, "o1", "placed")).getOrThrow();
        handler.handle(delivery(EVERY, "o1", "paid")).getOrThrow();

        assertThat(effects()).containsExactly("placed");
    }

    @Test
    void aBatchKeepsRoutingKeysApartAndMarksEachRepeat() throws Throwable {
        recordUnderTheEventsName("old", true);
        deliver(Inbox.of(database), EVERY, "o1", "placed");
        List<Delivery<Change>> batch = List.of(
                delivery(EVERY, "o1", "placed"),
                delivery(EVERY, "o1", "shipped"),
                delivery(EVERY, "o1", "paid"),
                delivery(EVERY, "o1", "paid"),
                delivery(EVERY, "old", "paid"));

        Inbox.of(database)
                .<Change>onceInBatch((deliveries, connection) -> {
                    for (Delivery<Change> each : deliveries) {
                        write(connection, each.payload().status());
                    }
                    return Result.ok();
                })
                .handle(batch)
                .getOrThrow();

        assertThat(effects()).containsExactly("o1 placed", "shipped", "paid");
        assertThat(batch).map(Delivery::isMarkedRepeat).containsExactly(true, false, false, true, true);
    }

    /** The rows are as earlier releases wrote them, with no routing key. */
    @Test
    void anIdRecordedUnderAPatternOrASourceNameCountsForEveryRoutingKey() throws Throwable {
        record("billing|orders|order.*|order.#", "o1", true);
        record("mine", "o2", true);

        deliver(Inbox.of(database), CHANGED.consumedBy(BILLING, "order.#"), "o1", "paid");
        deliver(Inbox.of(database).sourceName("mine"), EVERY, "o2", "paid");

        assertThat(effects()).isEmpty();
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
    void aNameHoldsTheRoutingKeyOrPatternOnlyWhereMessagesCouldDifferInIt() throws Throwable {
        Inbox inbox = Inbox.of(database);

        deliver(inbox, PLACED, "o1", "placed");
        deliver(inbox, CHANGED.consumedBy(BILLING), "o2", "placed");
        deliver(inbox, Event.of(ORDERS, "order.paid", Change.class).consumedBy(BILLING, "order.#"), "o3", "paid");
        deliver(inbox, SHIPPED.via(Exchange.fanout("bridge")), "o4", "shipped");
        deliver(inbox, Event.of(ORDERS, "order.paid", Change.class).consumedBy(BILLING), "o5", "paid");
        deliver(inbox.sourceName("mine"), EVERY, "o6", "paid");

        assertThat(column("SELECT source FROM amqp_inbox ORDER BY message_id"))
                .as("stored names, which later releases must still produce")
                .containsExactly(
                        "billing|orders|order.*|order.placed",
                        "billing|orders|order.*|order.placed",
                        "billing|orders|order.paid|order.paid",
                        "billing|orders|order.*|order.shipped",
                        "billing|orders|order.paid",
                        "mine\\|order.paid");
    }

    @Test
    void aSecondReaderOfAStreamWaitsForANameOfItsOwnInsteadOfSkippingEverything() throws Throwable {
        Source<Change> history = CHANGED.consumedBy(Queue.stream("history"));
        TransactionalHandler<Change> totals = (delivery, connection) -> write(connection, "counted");
        deliver(Inbox.of(database), history, "o1", "paid");
        deliver(Inbox.of(database), history, "o1", "paid");

        HandlerError refusal = error(Inbox.of(database).once(totals).handle(delivery(history, "o1", "paid")));
        Inbox.of(database)
                .sourceName("totals")
                .once(totals)
                .handle(delivery(history, "o1", "paid"))
                .getOrThrow();

        assertThat(refusal.isPostponement()).isTrue();
        assertThat(refusal.reason()).contains("sourceName");
        assertThat(effects()).containsExactly("o1 paid", "counted");
    }

    @Test
    void longNamesThatDifferOnlyAtTheirEndStayApart() throws Exception {
        String beginning = "一".repeat(1200);
        List<Boolean> opened = new ArrayList<>();
        for (String name : List.of(beginning + "a", beginning + "b", beginning + "a")) {
            InboxRows<Change> record = new InboxRows<>(database, Duration.ofDays(1));
            record.add(new InboxKey(name, "o1", List.of()), delivery(EVERY, "o1", "placed"));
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
        record("billing|orders|order.*", id, handled);
    }

    private void record(String source, String id, boolean handled) throws SQLException {
        execute("INSERT INTO amqp_inbox (source, message_id, handled, expires_at) VALUES ('" + source + "', '" + id
                + "', " + handled + ", " + engine.now() + " + INTERVAL '7' DAY)");
    }

    private static void deliver(Inbox inbox, Source<Change> source, String id, String status) throws Throwable {
        recording(inbox).handle(delivery(source, id, status)).getOrThrow();
    }

    private static Delivery<Change> delivery(Source<Change> source, String id, String status) {
        return Delivery.of(source, new Change(id, status)).getOrThrow();
    }

    private static Handler<Change> recording(Inbox inbox) {
        return inbox.once((delivery, connection) -> write(
                connection,
                delivery.payload().orderId() + " " + delivery.payload().status()));
    }
}
