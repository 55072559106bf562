package io.github.amqpcontract.workflow;

import static io.github.amqpcontract.workflow.ParcelDesk.BOOKED;
import static io.github.amqpcontract.workflow.ParcelDesk.LONG;
import static io.github.amqpcontract.workflow.ParcelDesk.PAID;
import static io.github.amqpcontract.workflow.ParcelDesk.PRINTED;
import static io.github.amqpcontract.workflow.ParcelDesk.TASK;
import static io.github.amqpcontract.workflow.ParcelDesk.WEIGHED;
import static io.github.amqpcontract.workflow.ParcelDesk.shipping;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.workflow.ParcelDesk.Booked;
import io.github.amqpcontract.workflow.ParcelDesk.Done;
import io.github.amqpcontract.workflow.ParcelDesk.Failed;
import io.github.amqpcontract.workflow.ParcelDesk.Paid;
import io.github.amqpcontract.workflow.ParcelDesk.Paying;
import io.github.amqpcontract.workflow.ParcelDesk.Printed;
import io.github.amqpcontract.workflow.ParcelDesk.Shipment;
import io.github.amqpcontract.workflow.ParcelDesk.Task;
import io.github.amqpcontract.workflow.ParcelDesk.Weighed;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Messages, handed to the handlers with no broker between. */
class WorkflowMessagesTest extends StoredWorkflowTest {
    sealed interface ShipmentV2 {}

    record Charging(String parcel, String currency) implements ShipmentV2 {}

    record Closed(String currency) implements ShipmentV2 {}

    @Test
    void aStepCommitsItsStateAndItsMessagesOnceHoweverOftenItsMessageComes() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping());
        book(runner, "P-1");
        Delivery<Weighed> weighed = Delivery.of(WEIGHED, new Weighed("P-1", 7)).getOrThrow();

        attempt(runner, WEIGHED, weighed).getOrThrow();
        attempt(runner, WEIGHED, weighed).getOrThrow();

        assertThat(runner.find("P-1").getOrThrow()).contains(new Paying("P-1", 7));
        assertThat(runner.find("p-1").getOrThrow()).isEmpty();
        assertThat(tasks()).containsExactly("pay P-1");
        assertThat(runner.count(WorkflowEvent.STEPPED)).isEqualTo(1);
    }

    @Test
    void nothingOfAStepIsSeenBeforeItCommitsSoNoReplyCanComeFirst() throws Exception {
        List<Object> seenBeforeCommit = new ArrayList<>();
        WorkflowRunner<Shipment> reader = run(shipping());
        Inbox watching = Inbox.of(database).transactions(work -> {
            try (Transaction transaction = Transaction.begin(database)) {
                Result<Void, HandlerError> outcome = work.apply(transaction.connection());
                seenBeforeCommit.addAll(tasks());
                reader.find("P-1").getOrThrow().ifPresent(seenBeforeCommit::add);
                transaction.commit();
                return outcome;
            }
        });

        book(
                closeAfter(WorkflowRunner.of(shipping(), database)
                        .inbox(watching)
                        .start()
                        .getOrThrow()),
                "P-1");

        assertThat(seenBeforeCommit).isEmpty();
        assertThat(tasks()).containsExactly("pay P-1");
    }

    @Test
    void twoStartsTakeTurns() throws Exception {
        Hold hold = closeAfter(new Hold("start P-1"));
        WorkflowRunner<Shipment> runner = run(shipping(hold));
        runner.close();
        var first = aside(() -> outcomeOf(runner, BOOKED, new Booked("P-1", LONG)));
        hold.awaitEntered();
        var second = aside(() -> outcomeOf(runner, BOOKED, new Booked("P-1", LONG)));
        awaitTransactions(2);

        book(runner, "P-2");
        hold.close();

        assertThat(first.get().isOk()).isTrue();
        assertThat(error(second.get()).reason()).contains("is in the state Paying");
        assertThat(tasks()).containsExactlyInAnyOrder("pay P-1", "pay P-2");
    }

    @Test
    void manyMessagesForOneInstanceLoseNoUpdateAndUseNoAttempt() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping());
        book(runner, "P-1");

        var threads = IntStream.range(0, 8)
                .mapToObj(thread -> aside(() -> IntStream.range(0, 15)
                        .mapToObj(message -> outcomeOf(runner, WEIGHED, new Weighed("P-1", 1)))
                        .toList()))
                .toList();

        for (var thread : threads) {
            assertThat(thread.get()).allMatch(Result::isOk);
        }
        assertThat(runner.find("P-1").getOrThrow()).contains(new Paying("P-1", 120));
    }

    @Test
    void startsOfNeighbouringKeysDoNotConflict() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping());

        var threads = IntStream.range(0, 8)
                .mapToObj(thread -> aside(() -> IntStream.range(0, 10)
                        .mapToObj(number -> attempt(runner, BOOKED, new Booked("P-" + number + thread, LONG)))
                        .toList()))
                .toList();

        for (var thread : threads) {
            assertThat(thread.get()).allMatch(Result::isOk);
        }
    }

    @Test
    void aFailureOfOurOwnStatementsUsesNoAttempt() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping());
        rename("amqp_workflow", "away");

        assertThat(error(attempt(runner, BOOKED, new Booked("P-1", LONG))).isPostponement())
                .isTrue();
        eventually(() -> assertThat(runner.health().state()).isEqualTo(Health.State.RECOVERING));

        rename("away", "amqp_workflow");
        deliver(runner, BOOKED, new Booked("P-1", ZERO));
        eventually(() -> assertThat(runner.find("P-1").getOrThrow()).contains(new Failed()));
        eventually(() -> assertThat(runner.health().state()).isEqualTo(Health.State.RUNNING));
    }

    @Test
    void aMessageIsToldToBeEarlyUnexpectedOrLate() {
        WorkflowRunner<Shipment> runner = run(shipping());

        HandlerError early = error(attempt(runner, PRINTED, new Printed("P-1")));
        book(runner, "P-1");
        HandlerError unexpected = error(attempt(runner, PRINTED, new Printed("P-1")));
        deliver(runner, PAID, new Paid("P-1"));
        deliver(runner, PRINTED, new Printed("P-1"));
        HandlerError late = error(attempt(runner, PRINTED, new Printed("P-1")));

        assertThat(early.toString()).contains("retry", "has no instance");
        assertThat(unexpected.toString()).contains("retry", "state Paying, which has no transition for Printed");
        assertThat(late.toString()).contains("reject", "late", "ended in Done");
        assertThat(List.of(WorkflowEvent.EARLY, WorkflowEvent.UNEXPECTED, WorkflowEvent.LATE, WorkflowEvent.ENDED))
                .map(runner::count)
                .containsOnly(1L);
    }

    @Test
    void onlyWhatTheWorkflowSaysToIgnoreIsDropped() {
        WorkflowRunner<Shipment> runner =
                run(shipping().ignore(Shipment.class, BOOKED).ignoreUnknown(WEIGHED));

        deliver(runner, WEIGHED, new Weighed("P-1", 1));
        book(runner, "P-1");
        book(runner, "P-1");

        assertThat(runner.find("P-1").getOrThrow()).contains(new Paying("P-1", 0));
        assertThat(runner.count(WorkflowEvent.IGNORED)).isEqualTo(2);
        assertThat(attempt(runner, PAID, new Paid("P-2")).isErr()).isTrue();
    }

    @Test
    void aStepThatThrowsOrIsInvalidLeavesNothingBehind() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping(transition -> {
                    if (transition.equals("start P-0")) {
                        throw new ArithmeticException("a bug");
                    }
                })
                .on(
                        Paying.class,
                        PRINTED,
                        (paying, printed) -> Step.end(new Done())
                                .send(TASK.message(new Task("P-1", "good")))
                                .send(TASK.message(new Task("P-1", null)))));
        book(runner, "P-1");

        assertThat(defect(attempt(runner, BOOKED, new Booked("P-0", LONG))))
                .hasMessageContainingAll("shipping", "a bug")
                .hasCauseInstanceOf(ArithmeticException.class);
        assertThat(defect(attempt(runner, WEIGHED, new Weighed("P-1", -1)))).hasMessageContainingAll("Paying", "grams");
        assertThat(defect(attempt(runner, PRINTED, new Printed("P-1")))).hasMessageContaining("[1].what");

        assertThat(runner.counts().getOrThrow()).singleElement().hasToString("shipping: 1 waiting in Paying");
        assertThat(runner.find("P-1").getOrThrow()).contains(new Paying("P-1", 0));
        assertThat(tasks()).containsExactly("pay P-1");
        assertThat(runner.count(WorkflowEvent.FAILED)).isEqualTo(3);
    }

    @Test
    void anInstancesMessagesShareAnOrderingKeyUnlessTheirRouteIsPartitioned() throws Exception {
        Command<Task> sorted = Command.of(
                        Exchange.direct("depots"),
                        "sort",
                        Queue.quorum("sorting").partitions(2),
                        Task.class)
                .partitionedBy("what");
        WorkflowRunner<Shipment> runner = run(shipping()
                .on(
                        Paying.class,
                        PRINTED,
                        (paying, printed) -> Step.end(new Done())
                                .send(sorted.message(new Task("P-1", "north")))
                                .send(TASK.message(new Task("P-1", "file")))));
        book(runner, "P-1");

        deliver(runner, PRINTED, new Printed("P-1"));

        List<String> keys = Transaction.run(
                database,
                sql -> sql.query(
                        "SELECT ordering_key FROM amqp_outbox",
                        row -> sql.dialect().text(row, "ordering_key")));
        assertThat(keys).containsExactlyInAnyOrder("shipping/P-1", "shipping/P-1", "north");
    }

    @Test
    void keysAreKeptAsExactText() {
        WorkflowRunner<Shipment> runner = run(shipping());
        List<String> keys =
                List.of("a", "A", "a ", "á", "a\0", "a\\0", "'; --", "😀".repeat(127), "界".repeat(255), "7");

        keys.forEach(key -> book(runner, key));

        assertThat(runner.oldest(Paying.class, ZERO, 100).getOrThrow())
                .map(WorkflowInstance::key)
                .containsExactlyInAnyOrderElementsOf(keys);
        assertThat(runner.find(7).getOrThrow()).contains(new Paying("7", 0));
        assertThat(error(attempt(runner, BOOKED, new Booked("a".repeat(256), LONG)))
                        .toString())
                .contains("reject", "the limit is 255");
        assertThat(defect(runner.find(new byte[] {1}))).hasMessageContaining("no toString()");
    }

    @Test
    void aStateThatADeployCannotReadWaitsForAnUpgradeAndHoldsUpNoOther() throws Exception {
        try (WorkflowRunner<Shipment> before = run(shipping())) {
            book(before, "P-1");
        }
        try (WorkflowRunner<ShipmentV2> broken = run(renamed(Schema.of(ShipmentV2.class)))) {
            HandlerError waits = error(attempt(broken, PAID, new Paid("P-1")));
            book(broken, "P-2");
            deliver(broken, PAID, new Paid("P-2"));

            assertThat(waits.isPostponement()).isTrue();
            assertThat(waits.reason()).contains("stored state Paying", "upgrade()");
            assertThat(defect(broken.find("P-1"))).hasMessageContaining("cannot be read");
        }

        Schema<ShipmentV2> states =
                Schema.of(ShipmentV2.class).version(2).upgrade(1, Shipment.class, old -> inEuros(old));
        WorkflowRunner<ShipmentV2> mended = run(renamed(states));
        deliver(mended, PAID, new Paid("P-1"));

        assertThat(mended.find("P-1").getOrThrow()).contains(new Closed("EUR"));
    }

    @Test
    void tablesThatAReleaseMadeAreUpgradedAndKeepTheirRows() throws Exception {
        database = closeAfter(engine.open());
        for (String file : List.of("V1__outbox_inbox_and_offsets.sql", "V2__scheduled_messages.sql")) {
            String path = "/db/amqp-contract/" + engine.vendor() + "/" + file;
            try (InputStream released = JdbcSchema.class.getResourceAsStream(path)) {
                String script = new String(released.readAllBytes(), StandardCharsets.UTF_8);
                Transaction.run(database, sql -> {
                    sql.dialect().runScript(sql, script);
                    return true;
                });
            }
        }
        try (Transaction earlier = Transaction.begin(database)) {
            Outbox.of(database)
                    .add(earlier.connection(), TASK, new Task("P-0", "pay"))
                    .getOrThrow();
            earlier.commit();
        }
        assertThat(defect(WorkflowRunner.of(shipping(), database).start()))
                .hasMessageContainingAll("Version 4", "JdbcSchema.migrate");
        assertThat(WorkflowTable.of(database).counts().getOrThrow()).isEmpty();

        JdbcSchema.migrate(database).getOrThrow();
        book(run(shipping()), "P-1");

        assertThat(tasks()).containsExactly("pay P-0", "pay P-1");
    }

    private static ShipmentV2 inEuros(Shipment old) {
        return old instanceof Paying paying ? new Charging(paying.parcel(), "EUR") : new Closed("EUR");
    }

    private static Workflow<ShipmentV2> renamed(Schema<ShipmentV2> states) {
        return Workflow.of("shipping", states)
                .key(BOOKED, Booked::parcel)
                .key(PAID, Paid::parcel)
                .start(BOOKED, booked -> Step.to(new Charging(booked.parcel(), "USD")))
                .on(Charging.class, PAID, (charging, paid) -> Step.end(new Closed(charging.currency())))
                .withoutTimeout(Charging.class);
    }

    private void rename(String table, String name) throws Exception {
        Transaction.run(database, sql -> sql.update("ALTER TABLE " + table + " RENAME TO " + name));
    }
}
