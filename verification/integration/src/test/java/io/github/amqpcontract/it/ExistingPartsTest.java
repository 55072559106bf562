package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Exchanges and queues that someone else declares. */
@AmqpTest
class ExistingPartsTest {
    public record Job(String id) {}

    private static final Exchange JOBS = Exchange.topic("jobs").existing();
    private static final Command<Job> RUN =
            Command.of(JOBS, "run", Queue.quorum("work").existing().deadLetterQueue(), Job.class);
    private static final Contract CONTRACT = Contract.of(RUN);

    @Test
    void whatIsMissingStopsTheStartByNameAndIsNotDeclared(TestBroker broker) {
        assertThatThrownBy(() -> broker.client(CONTRACT))
                .hasStackTraceContaining("exchange \"jobs\": NOT_FOUND")
                .hasStackTraceContaining("queue \"work\": NOT_FOUND")
                .hasStackTraceContaining("its owner must declare it first");
        assertThatThrownBy(() -> broker.depth("work")).hasMessageContaining("no queue");
    }

    @Test
    void theirArgumentsDoNotMatterAndTheBindingsAndDeadLettersAreOurs(TestBroker broker) throws IOException {
        Channel owner = broker.channel();
        owner.exchangeDeclare("jobs", "topic", false);
        owner.queueDeclare("work", true, false, false, Map.of("x-queue-type", "quorum", "x-max-length", 100));
        broker.start(Worker.builder(CONTRACT).handle(RUN, delivery -> Handler.reject("bad")));

        broker.client(CONTRACT).publish(RUN, new Job("1")).getOrThrow();

        assertThat(broker.awaitDeadLetter(RUN).reason()).contains("bad");
    }

    @Test
    void oneThatIsDeletedIsAwaitedAndBoundAgain(TestBroker broker) {
        broker.declareExisting(CONTRACT);
        Worker worker = broker.start(Worker.builder(CONTRACT).handle(RUN, delivery -> Handler.reject("bad")));

        broker.deleteQueue("work");
        await().until(() -> worker.health().state() == Health.State.RECOVERING);
        broker.declareExisting(CONTRACT);
        await().atMost(Duration.ofMinutes(1)).until(() -> worker.health().state() == Health.State.RUNNING);
        broker.publish(RUN, new Job("1"));

        assertThat(broker.awaitDeadLetter(RUN).reason()).contains("bad");
    }

    @Test
    void theCheckSaysWhatTheBrokerCouldDrop() {
        assertThat(CONTRACT.check().getOrThrow().warnings())
                .singleElement()
                .asString()
                .contains("existing()", "delivery limit");
    }
}
