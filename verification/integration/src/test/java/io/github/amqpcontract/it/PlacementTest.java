package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a failed message whose copy has nowhere to go. */
@AmqpTest
class PlacementTest {
    private final JobQueue line = JobQueue.retrying(JobQueue.backoff(20).maxRetries(1));

    @Test
    void declaresMissingWaitAndDeadLetterQueuesAgain(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("no"));
        broker.start(line.worker(seen));
        broker.deleteQueue("q-wait-20ms");
        broker.publish(line.jobs(), job(1));
        broker.awaitDeadLetter(line.jobs());

        broker.deleteQueue("q.dlq");
        broker.deleteExchange("q.dlx");
        broker.publish(line.jobs(), job(2));

        assertThat(broker.awaitDeadLetter(line.jobs()).attempts()).isEqualTo(2);
        assertThat(seen.attempts()).containsExactly(1, 2, 1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"q-wait-20ms", "q.dlq"})
    void holdsTheOriginalWithoutLoopingUntilItsCopyHasAPlace(String missing, TestBroker broker) throws IOException {
        broker.declare(line.contract());
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("no"));
        Worker worker = broker.start(line.worker(seen).topology(TopologyMode.VERIFY));
        broker.deleteQueue(missing);
        broker.channel().queueDeclare("cc", true, false, false, null);

        // A CC that stayed on the copy would route it, and hide the missing queue.
        broker.publish(line.raw(1).header("CC", List.of("cc")).build());
        until(() -> worker.health().state() == State.RECOVERING);
        int calls = seen.count();
        staysTrue(() -> seen.count() == calls);
        assertThat(worker.health().cause().orElseThrow()).contains("cannot be placed");
        broker.declare(line.contract());

        assertThat(broker.awaitDeadLetter(line.jobs()).reason()).isEqualTo("no");
        assertThat(seen.all()).hasSize(2).noneMatch(Delivery::redelivered);
        assertThat(broker.depth("cc")).isZero();
        until(() -> worker.health().state() == State.RUNNING);
    }

    @Test
    void waitsForRoomInAFullDeadLetterQueue(TestBroker broker) {
        Exchange graveyard = Exchange.fanout("graveyard");
        JobQueue small = JobQueue.on(Queue.quorum("q").deadLetter(graveyard));
        Binding letters =
                Binding.of(graveyard, Queue.classic("letters").maxLength(1).rejectPublish(), "");
        Worker worker = broker.start(Worker.builder(small.contract().and(Contract.of(letters)))
                .handle(small.jobs(), delivery -> Handler.reject("no")));
        numbers(3).forEach(n -> broker.publish(small.jobs(), job(n)));

        until(() -> worker.health().state() == State.RECOVERING);

        assertThat(broker.take("letters", 3)).extracting(Encoded::messageId).doesNotHaveDuplicates();
    }

    @Test
    void retriesInPlaceWhenItsOwnQueueIsFull(TestBroker broker) {
        JobQueue small = JobQueue.on(Queue.classic("q")
                .maxLength(1)
                .rejectPublish()
                .retry(Retry.immediateRequeue())
                .deadLetterQueue());
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery ->
                    gate.pass().flatMap(open -> delivery.attempt() == 1 ? Handler.retry("once") : Result.ok()));
            broker.start(small.worker(seen, options -> options.prefetch(1)));
            broker.publish(small.jobs(), job(0));
            seen.await(1);
            broker.publish(small.jobs(), job(1));

            gate.open();

            assertThat(seen.await(4).numbers()).containsExactly(0, 0, 1, 1);
        }
    }

    @Test
    void theOriginalOutlivesAnUnconfirmedCopy(TestBroker broker) {
        Worker worker =
                broker.start(line.worker(delivery -> Handler.reject("no")).drainTimeout(ofMillis(200)));
        broker.faults().withholdConfirms();
        broker.publish(line.jobs(), job(1));
        broker.awaitDepth("q.dlq", 1);

        worker.close();

        broker.awaitDepth("q", 1);
    }

    @Test
    @ExclusiveBroker
    void leavesACopyThatTheBrokerWillNeverTakeToTheBroker(TestBroker broker) {
        line.send(broker, List.of(new Job(1, "x".repeat(20_000))));
        try (var limit = BrokerSettings.maxMessageSize(broker, 10_000)) {
            broker.start(line.worker(delivery -> Handler.reject("no")));

            assertThat(broker.awaitDeadLetter(line.jobs()).raw().bodySize()).isGreaterThan(20_000);
        }
    }
}
