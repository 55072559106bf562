package io.github.amqpcontract.workflow;

import static io.github.amqpcontract.workflow.ParcelDesk.BOOKED;
import static io.github.amqpcontract.workflow.ParcelDesk.LONG;
import static io.github.amqpcontract.workflow.ParcelDesk.PAID;
import static io.github.amqpcontract.workflow.ParcelDesk.PRINTED;
import static io.github.amqpcontract.workflow.ParcelDesk.TASK;
import static io.github.amqpcontract.workflow.ParcelDesk.WEIGHED;
import static io.github.amqpcontract.workflow.ParcelDesk.shipping;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.workflow.ParcelDesk.Booked;
import io.github.amqpcontract.workflow.ParcelDesk.Paid;
import io.github.amqpcontract.workflow.ParcelDesk.Paying;
import io.github.amqpcontract.workflow.ParcelDesk.Printed;
import io.github.amqpcontract.workflow.ParcelDesk.Printing;
import io.github.amqpcontract.workflow.ParcelDesk.Shipment;
import io.github.amqpcontract.workflow.ParcelDesk.Task;
import io.github.amqpcontract.workflow.ParcelDesk.Weighed;
import org.junit.jupiter.api.Test;

/** A worker, a dispatcher and a runner, on a real broker. A retry waits 30 s, which the test skips. */
@AmqpTest
class WorkflowOnBrokerTest extends StoredWorkflowTest {
    @Test
    void aMessageThatOvertakesItsStartIsRetriedUntilItsInstanceIsThere(TestBroker broker) {
        WorkflowRunner<Shipment> runner = serve(broker);
        broker.publish(PAID, new Paid("P-1"));
        broker.awaitQuiet();
        broker.publish(BOOKED, new Booked("P-1", LONG));

        broker.advance(ofMinutes(1));

        assertThat(runner.find("P-1").getOrThrow()).contains(new Printing("P-1"));
        assertThat(runner.count(WorkflowEvent.EARLY)).isEqualTo(1);
        assertThat(broker.published(TASK)).containsExactly(new Task("P-1", "pay"), new Task("P-1", "print"));
    }

    @Test
    void aMessageThatNoStateExpectsIsDeadLetteredWithTheStateAfterItsRetriesAndALateOneAtOnce(TestBroker broker) {
        WorkflowRunner<Shipment> runner = serve(broker);
        broker.publish(BOOKED, new Booked("P-1", LONG));
        broker.awaitQuiet();
        broker.publish(PRINTED, new Printed("P-1"));

        broker.advance(ofMinutes(59));
        DeadLetter unexpected = broker.awaitDeadLetter(PRINTED);
        assertThat(runner.find("P-1").getOrThrow()).contains(new Paying("P-1", 0));
        broker.advance(ofMinutes(1));
        broker.publish(WEIGHED, new Weighed("P-1", 1));
        DeadLetter late = broker.awaitDeadLetter(WEIGHED);

        assertThat(unexpected.attempts()).isEqualTo(3);
        assertThat(unexpected.reason()).contains("state Paying");
        assertThat(late.attempts()).isEqualTo(1);
        assertThat(late.reason()).contains("late", "Failed");
    }

    @Test
    void whatAStepOrItsTimeoutSendsNamesTheMessageThatCausedIt(TestBroker broker) {
        var unused = serve(broker);
        broker.publish(BOOKED.message(new Booked("P-1", LONG))
                .messageId("booked")
                .encode()
                .getOrThrow());
        broker.awaitQuiet();
        broker.publish(WEIGHED, new Weighed("P-1", 1));

        broker.advance(LONG);

        assertThat(broker.take("tasks", 2))
                .map(task -> task.headers().get(Names.CAUSED_BY))
                .containsExactly("booked", "booked");
    }

    private WorkflowRunner<Shipment> serve(TestBroker broker) {
        closeAfter(Outbox.of(database)
                .dispatcher(broker.client(ParcelDesk.CONTRACT))
                .start()
                .getOrThrow());
        WorkflowRunner<Shipment> runner = run(shipping());
        closeAfter(
                broker.start(runner.addTo(Worker.builder(ParcelDesk.CONTRACT)).partial()));
        return runner;
    }
}
