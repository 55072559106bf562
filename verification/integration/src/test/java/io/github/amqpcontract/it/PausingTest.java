package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class PausingTest {
    private static final Retry LONG =
            JobQueue.backoff(600_000).maxDelay(ofMinutes(10)).maxRetries(1);

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void afterResumingOtherKeysRunWhileOneWaitsForItsRetry(String type, TestBroker broker) {
        JobQueue line = JobQueue.on(JobQueue.ofType(type).retry(LONG).deadLetterQueue());
        RecordingHandler seen = new RecordingHandler(
                delivery -> delivery.payload().number() == 0 ? Handler.retry("later") : Result.ok());
        Worker worker = broker.start(
                line.worker(seen, options -> options.orderedBy(Job::text).consumerTag("mine"))
                        .drainTimeout(Duration.ZERO));
        broker.publish(line.jobs(), new Job(0, "waits"));
        seen.await(1);

        worker.pause();
        worker.resume();
        line.send(broker, List.of(new Job(1, "waits"), new Job(2, "other"), new Job(3, "other")));

        assertThat(seen.await(3).numbers()).containsExactly(0, 2, 3);
    }

    @Test
    void afterAPauseNoMoreHandlersRunThanThePrefetch(TestBroker broker) {
        JobQueue line = JobQueue.quorum();
        line.fill(broker, 8);
        try (var first = new HandlerLatch();
                var later = new HandlerLatch()) {
            RecordingHandler seen =
                    new RecordingHandler(delivery -> delivery.payload().number() < 8 ? first.pass() : later.pass());
            Worker worker = broker.start(
                    line.worker(seen, options -> options.prefetch(10).concurrency(20)));
            seen.await(8);

            worker.pause();
            worker.resume();
            line.send(
                    broker,
                    numbers(40).subList(8, 40).stream().map(JobQueue::job).toList());
            seen.await(10);
            staysTrue(() -> seen.count() == 10);

            first.open();
            seen.await(18);
        }
    }

    @Test
    void aSingleActiveConsumerTakesItsWholePrefetchAtOnce(TestBroker broker) {
        JobQueue line = JobQueue.on(Queue.quorum("q").singleActiveConsumer().deadLetterQueue());
        line.fill(broker, 30);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> gate.pass());
            broker.start(line.worker(seen, options -> options.orderedBy(Job::number)));

            assertThat(seen.await(10).all()).noneMatch(Delivery::redelivered);
            broker.awaitDepth("q", 20);
        }
    }

    @Test
    void healthSaysWhenWaitingRetriesFillThePrefetch(TestBroker broker) {
        JobQueue line = JobQueue.retrying(LONG);
        line.fill(broker, 5);

        Worker worker = broker.start(line.worker(
                        delivery -> Handler.retry("later"),
                        options -> options.orderedBy(Job::text).prefetch(2))
                .drainTimeout(Duration.ZERO));

        until(() -> worker.health().state() == Health.State.BLOCKED);
        assertThat(worker.health().cause().orElseThrow()).contains("queue \"q\"", "retry that waits");
    }
}
