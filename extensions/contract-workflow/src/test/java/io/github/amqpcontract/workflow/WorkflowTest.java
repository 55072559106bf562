package io.github.amqpcontract.workflow;

import static io.github.amqpcontract.workflow.ParcelDesk.BOOKED;
import static io.github.amqpcontract.workflow.ParcelDesk.LONG;
import static io.github.amqpcontract.workflow.ParcelDesk.PAID;
import static io.github.amqpcontract.workflow.ParcelDesk.PRINTED;
import static io.github.amqpcontract.workflow.ParcelDesk.TASK;
import static io.github.amqpcontract.workflow.ParcelDesk.WEIGHED;
import static io.github.amqpcontract.workflow.ParcelDesk.shipping;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.workflow.ParcelDesk.Booked;
import io.github.amqpcontract.workflow.ParcelDesk.Done;
import io.github.amqpcontract.workflow.ParcelDesk.Failed;
import io.github.amqpcontract.workflow.ParcelDesk.Paid;
import io.github.amqpcontract.workflow.ParcelDesk.Paying;
import io.github.amqpcontract.workflow.ParcelDesk.Printed;
import io.github.amqpcontract.workflow.ParcelDesk.Printing;
import io.github.amqpcontract.workflow.ParcelDesk.Shipment;
import io.github.amqpcontract.workflow.ParcelDesk.Task;
import io.github.amqpcontract.workflow.ParcelDesk.Weighed;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What needs no broker and no database. */
class WorkflowTest {
    private static final Paying PAYING = new Paying("P-1", 0);

    sealed interface Tenant {}

    record InHeader(@Header("x-tenant") String tenant) implements Tenant {}

    static final class Holder {
        public static final Command<Booked> STARTS = BOOKED;
        static final Workflow<Shipment> SHIPPING = shipping().onTimeout(Paying.class, paying -> Step.end(new Done()));

        private Holder() {}
    }

    @Test
    void transitionsRunAsPlainFunctions() {
        Step<Shipment> started =
                shipping().step(BOOKED, new Booked("P-1", LONG)).getOrThrow();
        Step<Shipment> timedOut = shipping().stepOnTimeout(started.state()).getOrThrow();

        assertThat(started.state()).isEqualTo(PAYING);
        assertThat(started.timeout()).contains(LONG);
        assertThat(timedOut.isEnd()).isTrue();
        assertThat(timedOut.messages()).singleElement().extracting("payload").isEqualTo(new Task("P-1", "release"));
        assertThat(shipping().step(PAYING, PRINTED, new Printed("P-1")).toString())
                .contains("Err", "Paying has no transition");
    }

    @Test
    void aStepThatMakesNoSenseIsADefect() {
        assertThat(failureOf(Step.to(new Done()))).contains("Done, which has no transition", "Step.end()");
        assertThat(failureOf(Step.end(new Done()).timeout(LONG))).contains("ends the instance");
        assertThat(failureOf(Step.to(new Printing("P-1")).timeout(LONG))).contains("Printing has no onTimeout");
        assertThat(failureOf(Step.to(PAYING).timeout(ofMillis(-1)))).contains("from zero to 100 years");
        assertThat(failureOf(Step.to(PAYING).timeout(null))).contains("null");
        assertThat(failureOf(Step.to(PAYING).send(null))).contains("null");
        assertThat(failureOf(null)).contains("on(Paying, Printed)", "null");
    }

    @Test
    void theCheckFindsASourceWithNoKeyAndAWaitingStateWithNoTimeout() {
        Workflow<Shipment> careless = Workflow.of("careless", Shipment.class)
                .key(BOOKED, Booked::parcel)
                .start(BOOKED, booked -> Step.to(PAYING))
                .on(Paying.class, PAID, (paying, paid) -> Step.end(new Done()));

        assertThat(problemsOf(careless))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("paid", "has no key"),
                        problem -> assertThat(problem).contains("Paying waits for Paid and has no onTimeout"));
        assertThat(careless.key(PAID, Paid::parcel)
                        .withoutTimeout(Paying.class)
                        .check()
                        .isOk())
                .isTrue();
    }

    @Test
    void aQueueWithNoRetriesIsRefusedAtTheStart() {
        Command<Paid> once = Command.of(Queue.quorum("once").deadLetterQueue(), Paid.class);
        Workflow<Shipment> workflow = shipping().key(once, Paid::parcel).ignore(Paying.class, once);

        assertThat(WorkflowRunner.of(workflow, new HikariDataSource())
                        .keepEnded(ZERO)
                        .start()
                        .toString())
                .contains("Err", "\"once\" has no retries", "keepEnded");
    }

    @Test
    void aQueueThatRepeatsOldMessagesOrMissesSomeIsRefused() {
        Command<Paid> log =
                Command.of(Queue.stream("log").retry(Retry.ttlBackoff()).deadLetterQueue(), Paid.class);
        Source<Paid> own = Event.of(Exchange.topic("bank"), "paid", Paid.class)
                .consumedBy(Queue.perInstance("own").retry(Retry.ttlBackoff()));

        assertThat(problemsOf(shipping().key(log, Paid::parcel).ignore(Paying.class, log)))
                .singleElement()
                .asString()
                .contains("log", "is a stream");
        assertThat(problemsOf(shipping().key(own, Paid::parcel).ignore(Paying.class, own)))
                .singleElement()
                .asString()
                .contains("own", "misses");
    }

    @Test
    void declaringNeverThrowsAndTheCheckNamesEachMistake() {
        assertThat(problemsOf(Workflow.<Shipment>of(null, (Class<Shipment>) null)
                        .key(null, null)
                        .on(null, PAID, null)))
                .anyMatch(problem -> problem.contains("its name"))
                .anyMatch(problem -> problem.contains("its states"))
                .anyMatch(problem -> problem.contains("on(Paid) was given null"))
                .anyMatch(problem -> problem.contains("nothing starts it"));
        assertThat(problemsOf(
                        shipping().key(PAID, Paid::parcel).ignoreUnknown(BOOKED).key(TASK, Task::parcel)))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("more than one start() or ignoreUnknown()"),
                        problem -> assertThat(problem).contains("has 2 keys"),
                        problem -> assertThat(problem).contains("has a key and no transition"));
        assertThat(problemsOf(Workflow.of("tenants", Tenant.class))).anyMatch(problem -> problem.contains("@Header"));
    }

    @Test
    void aContractChecksTheWorkflowsInItsClass() {
        assertThat(Contract.of(Holder.class).check().toString())
                .contains("Holder.SHIPPING", "the state Paying has [onTimeout(Paying), onTimeout(Paying)]");
        assertThat(Contract.of(shipping(), shipping()).check().toString()).contains("another workflow is named");
    }

    @Test
    void anInterfaceStandsForItsCasesAndTheMoreSpecificDeclarationWins() {
        Workflow<Shipment> workflow = shipping().on(Shipment.class, WEIGHED, (any, weighed) -> Step.end(new Failed()));
        Weighed weighed = new Weighed("P-1", 5);

        assertThat(workflow.check().isOk()).isTrue();
        assertThat(workflow.step(PAYING, WEIGHED, weighed).getOrThrow().state()).isEqualTo(new Paying("P-1", 5));
        assertThat(workflow.step(new Printing("P-1"), WEIGHED, weighed)
                        .getOrThrow()
                        .state())
                .isEqualTo(new Failed());
    }

    @Test
    void theDiagramShowsWhatEachStateWaitsFor() {
        assertThat(shipping().ignore(Done.class, PRINTED).diagram()).isEqualTo("""
                flowchart LR
                  m0>"Booked<br>on booked"]
                  m1>"Weighed<br>on weighed"]
                  m2>"Paid<br>on paid"]
                  m3>"Printed<br>on printed"]
                  timeout{{"timeout"}}
                  subgraph states["shipping"]
                    start(("start"))
                    s0((("Done")))
                    s1((("Failed")))
                    s2("Paying")
                    s3("Printing")
                    s4((("Refunded")))
                  end
                  m0 --> start
                  m3 -. ignored .-> s0
                  m2 -- late --> s1
                  m1 --> s2
                  m2 --> s2
                  timeout --> s2
                  m3 --> s3
                """);
        assertThat(Workflow.of("a\"]\n<b>", Shipment.class).diagram()).contains("[\"a#34;#93;#10;#60;b#62;\"]");
    }

    private static String failureOf(Step<? extends Shipment> step) {
        Workflow<Shipment> workflow = shipping().on(Paying.class, PRINTED, (paying, printed) -> step);
        return StoredWorkflowTest.defect(workflow.step(PAYING, PRINTED, new Printed("P-1")))
                .getMessage();
    }

    private static List<String> problemsOf(Workflow<?> workflow) {
        return workflow.check()
                .<List<String>>match(
                        sound -> List.of(),
                        error -> error.problems().stream()
                                .map(ContractError.Problem::message)
                                .toList(),
                        cause -> {
                            throw new AssertionError(cause);
                        });
    }
}
