package io.github.amqpcontract.workflow;

import static io.github.amqpcontract.workflow.ParcelDesk.BOOKED;
import static io.github.amqpcontract.workflow.ParcelDesk.LONG;
import static io.github.amqpcontract.workflow.ParcelDesk.PAID;
import static io.github.amqpcontract.workflow.ParcelDesk.PRINTED;
import static io.github.amqpcontract.workflow.ParcelDesk.WEIGHED;
import static io.github.amqpcontract.workflow.ParcelDesk.shipping;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.workflow.ParcelDesk.Booked;
import io.github.amqpcontract.workflow.ParcelDesk.Failed;
import io.github.amqpcontract.workflow.ParcelDesk.Paid;
import io.github.amqpcontract.workflow.ParcelDesk.Paying;
import io.github.amqpcontract.workflow.ParcelDesk.Printed;
import io.github.amqpcontract.workflow.ParcelDesk.Printing;
import io.github.amqpcontract.workflow.ParcelDesk.Refunded;
import io.github.amqpcontract.workflow.ParcelDesk.Shipment;
import io.github.amqpcontract.workflow.ParcelDesk.Weighed;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Timeouts, and what shows of the instances that wait. */
class WorkflowTimeoutsTest extends StoredWorkflowTest {
    record Contact(@Sensitive String email) {}

    @Test
    void aTimeoutThatFallsDueDuringItsReplyNeverFires() throws Exception {
        Hold hold = closeAfter(new Hold("paid P-1"));
        WorkflowRunner<Shipment> messages = run(shipping(hold));
        messages.close();
        deliver(messages, BOOKED, new Booked("P-1", ZERO));
        var reply = aside(() -> outcomeOf(messages, PAID, new Paid("P-1")));
        hold.awaitEntered();
        WorkflowRunner<Shipment> timeouts = run(shipping());

        awaitLaterTimeout(timeouts, "P-2");
        hold.close();
        reply.get().getOrThrow();
        pass(ofDays(1));
        awaitLaterTimeout(timeouts, "P-3");

        assertThat(timeouts.find("P-1").getOrThrow()).contains(new Printing("P-1"));
        assertThat(tasks()).contains("print P-1").doesNotContain("release P-1");
        assertThat(timeouts.count(WorkflowEvent.FAILED)).isZero();
    }

    @Test
    void aReplyThatComesDuringItsTimeoutIsLateAndCanBeRefunded() throws Exception {
        Hold hold = new Hold("timeout P-1");
        WorkflowRunner<Shipment> runner = run(shipping(hold));
        closeAfter(hold);
        deliver(runner, BOOKED, new Booked("P-1", ZERO));
        hold.awaitEntered();
        var reply = aside(() -> outcomeOf(runner, PAID, new Paid("P-1")));
        awaitTransactions(2);

        hold.close();
        reply.get().getOrThrow();

        assertThat(runner.find("P-1").getOrThrow()).contains(new Refunded());
        assertThat(tasks()).containsExactly("pay P-1", "release P-1", "refund P-1");
        assertThat(runner.count(WorkflowEvent.LATE)).isEqualTo(1);
        eventually(() -> assertThat(runner.count(WorkflowEvent.ENDED)).isEqualTo(1));
    }

    @Test
    void eachTimeoutFiresOnceOnTwoRunners() throws Exception {
        List<String> fired = new CopyOnWriteArrayList<>();
        WorkflowRunner<Shipment> one = run(shipping(fired::add));
        WorkflowRunner<Shipment> other = run(shipping(fired::add));
        IntStream.range(0, 60).forEach(number -> book(one, "P-" + number));
        fired.clear();

        pass(LONG);
        eventually(() -> assertThat(one.counts().getOrThrow()).hasToString("[shipping: 60 ended in Failed]"));
        one.close();
        other.close();

        assertThat(fired).hasSize(60).doesNotHaveDuplicates();
        assertThat(tasks()).hasSize(120).doesNotHaveDuplicates();
    }

    @Test
    void aStepThatStaysInItsStateKeepsItsTimeoutAndItsAge() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping());
        book(runner, "P-1");
        pass(ofMinutes(59));

        deliver(runner, WEIGHED, new Weighed("P-1", 1));
        assertThat(runner.oldest(Paying.class, ofMinutes(58), 10).getOrThrow()).hasSize(1);
        pass(ofMinutes(1));

        eventually(() -> assertThat(runner.find("P-1").getOrThrow()).contains(new Failed()));
    }

    @Test
    void aTimeoutFiresWhileMessagesKeepItsInstanceLocked() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping(transition -> LockSupport.parkNanos(5_000_000)));
        runner.close();
        deliver(runner, BOOKED, new Booked("P-1", ZERO));
        AtomicBoolean over = new AtomicBoolean();
        var senders = IntStream.range(0, 6)
                .mapToObj(thread -> aside(() -> Stream.generate(() -> attempt(runner, WEIGHED, new Weighed("P-1", 1)))
                        .anyMatch(outcome -> over.get())))
                .toList();

        try {
            eventually(() -> assertThat(runner.count(WorkflowEvent.STEPPED)).isGreaterThan(10));
            runner.start().getOrThrow();
            eventually(() -> assertThat(runner.find("P-1").getOrThrow()).contains(new Failed()));
        } finally {
            over.set(true);
            for (var sender : senders) {
                sender.get();
            }
        }

        assertThat(tasks()).containsExactly("pay P-1", "release P-1");
    }

    @Test
    void aTimeoutThatStaysInItsStateFiresAgainOnlyIfItSetsAnother() throws Exception {
        Workflow<Shipment> reminding = Workflow.of("shipping", Shipment.class)
                .key(BOOKED, Booked::parcel)
                .start(BOOKED, booked -> Step.to(new Paying("P-1", 0)).timeout(ZERO))
                .onTimeout(Paying.class, paying -> {
                    Step<Paying> again = Step.to(new Paying("P-1", paying.grams() + 1));
                    return paying.grams() < 2 ? again.timeout(ZERO) : again;
                });
        WorkflowRunner<Shipment> runner = run(reminding);

        book(runner, "P-1");

        eventually(() -> assertThat(
                        runner.oldest(Paying.class, ZERO, 1).getOrThrow().get(0).timeoutAt())
                .isEmpty());
        assertThat(runner.find("P-1").getOrThrow()).contains(new Paying("P-1", 3));
    }

    @Test
    void aTimeoutThatThrowsOrHangsHoldsUpNoOtherAndIsTriedAgain() throws Exception {
        AtomicBoolean mended = new AtomicBoolean();
        Hold hold = new Hold("timeout slow");
        WorkflowRunner<Shipment> runner = run(shipping(hold.andThen(transition -> {
            if (transition.startsWith("timeout bad") && !mended.get()) {
                throw new StackOverflowError("a bug");
            }
        })));
        closeAfter(hold);
        deliver(runner, BOOKED, new Booked("slow", ZERO));
        IntStream.range(0, 5).forEach(number -> deliver(runner, BOOKED, new Booked("bad" + number, ZERO)));

        awaitLaterTimeout(runner, "good");
        hold.close();

        eventually(() -> assertThat(runner.oldest(Paying.class, ZERO, 10).getOrThrow())
                .hasSize(5)
                .allSatisfy(stuck -> assertThat(stuck.lastError()).contains("java.lang.StackOverflowError: a bug")));
        mended.set(true);
        eventually(() -> {
            pass(ofMinutes(5));
            assertThat(runner.counts().getOrThrow()).hasToString("[shipping: 7 ended in Failed]");
        });
        assertThat(runner.oldest(Failed.class, ZERO, 10).getOrThrow())
                .allMatch(ended -> ended.lastError().isEmpty());
    }

    @Test
    void aFailureShowsNoSensitiveValueOfTheState() {
        WorkflowRunner<Contact> runner = run(Workflow.of("contacts", Contact.class)
                .key(BOOKED, Booked::parcel)
                .start(BOOKED, booked -> Step.to(new Contact("ada@example.org")).timeout(ZERO))
                .on(Contact.class, BOOKED, (contact, again) -> fail(contact))
                .onTimeout(Contact.class, WorkflowTimeoutsTest::fail));
        book(runner, "P-1");

        Throwable thrown = defect(outcomeOf(runner, BOOKED, new Booked("P-1", LONG)));

        assertThat(Stream.iterate(thrown, Objects::nonNull, Throwable::getCause))
                .map(Throwable::toString)
                .allMatch(text -> text.contains("email=***") && !text.contains("ada@"));
        eventually(() -> assertThat(
                        runner.oldest(Contact.class, ZERO, 1).getOrThrow().toString())
                .contains("cannot reach Contact[email=***]"));
    }

    @Test
    void stuckInstancesAreListedByStateAndAgeWithoutTheWorkflowsClasses() throws Exception {
        WorkflowRunner<Shipment> runner = run(shipping());
        for (String parcel : List.of("oldest", "older", "new")) {
            pass(ofMinutes(10));
            book(runner, parcel);
        }
        deliver(runner, BOOKED, new Booked("printing", LONG));
        deliver(runner, PAID, new Paid("printing"));
        awaitLaterTimeout(runner, "failed");
        WorkflowTable table = WorkflowTable.of(database);

        assertThat(table.counts().getOrThrow())
                .extracting(
                        StateCount::state,
                        StateCount::isEnded,
                        StateCount::count,
                        count -> count.oldestAge().toMinutes())
                .containsExactly(
                        tuple("Paying", false, 3L, 20L),
                        tuple("Printing", false, 1L, 0L),
                        tuple("Failed", true, 1L, 0L));
        assertThat(table.oldest("shipping", "Paying", ofMinutes(5), 10).getOrThrow())
                .extracting(
                        WorkflowInstance::key,
                        stuck -> Duration.between(
                                        stuck.since(), stuck.timeoutAt().orElseThrow())
                                .plusSeconds(30)
                                .toMinutes())
                .containsExactly(tuple("oldest", 60L), tuple("older", 60L));
        assertThat(table.oldest("shipping", "Paying", ZERO, 1).getOrThrow()).hasSize(1);
        assertThat(table.counts("other").getOrThrow()).isEmpty();
        assertThat(defect(runner.oldest(Shipment.class, ZERO, 1))).hasMessageContaining("not one of the states");
    }

    @Test
    void anEndedInstanceIsDeletedInTimeAndAWaitingOneNever() throws Exception {
        WorkflowRunner<Shipment> runner = closeAfter(WorkflowRunner.of(shipping(), database)
                .keepEnded(ofMillis(20))
                .pollInterval(ofMillis(5))
                .start()
                .getOrThrow());
        for (String parcel : List.of("waiting", "ended")) {
            book(runner, parcel);
            deliver(runner, PAID, new Paid(parcel));
        }
        pass(ofDays(400));

        deliver(runner, PRINTED, new Printed("ended"));

        eventually(() -> assertThat(runner.find("ended").getOrThrow()).isEmpty());
        assertThat(runner.find("waiting").getOrThrow()).isPresent();
    }

    private static Step<Contact> fail(Contact contact) {
        throw new IllegalArgumentException("cannot reach " + contact);
    }

    /** Timeouts begin in the order of their times, so all that were due before this one have had their turn. */
    private static void awaitLaterTimeout(WorkflowRunner<Shipment> runner, String parcel) {
        deliver(runner, BOOKED, new Booked(parcel, ZERO));
        eventually(() -> assertThat(runner.find(parcel).getOrThrow()).contains(new Failed()));
    }
}
