package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@AmqpTest
class RetryTest {
    static Stream<Queue> queues() {
        return Stream.of(Queue.quorum("q"), Queue.classic("q"))
                .flatMap(queue -> Stream.of(Retry.immediateRequeue(), JobQueue.backoff(20))
                        .map(queue::retry))
                .map(Queue::deadLetterQueue);
    }

    @ParameterizedTest
    @MethodSource("queues")
    void aDeadLetterKeepsTheMessageAndTellsItsStory(Queue queue, TestBroker broker) {
        JobQueue line = JobQueue.on(queue);
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("failure " + delivery.attempt()));
        broker.start(line.worker(seen));
        Encoded sent = line.raw(1).header("trace", "t-1").correlationId("c-1").build();
        Instant before = Instant.now().minusSeconds(1);

        broker.publish(sent);
        DeadLetter letter = broker.awaitDeadLetter(line.jobs());

        assertThat(seen.attempts()).containsExactly(1, 2, 3, 4);
        assertThat(seen.all())
                .allMatch(delivery -> delivery.routingKey().equals("job.q")
                        && delivery.messageId().equals(sent.messageId()));
        assertThat(seen.all().get(1).headers())
                .containsEntry("x-retry-count", 1)
                .containsEntry("x-last-error", "failure 1")
                .containsEntry("x-original-routing-key", "job.q");
        assertThat(letter.raw().headers())
                .containsEntry("trace", "t-1")
                .containsEntry(
                        "x-first-failure-timestamp", seen.all().get(1).headers().get("x-first-failure-timestamp"));
        assertThat(letter.raw().body()).isEqualTo(sent.body());
        assertThat(letter.raw().correlationId()).contains("c-1");
        assertThat(letter.raw().routingKey()).isEqualTo("job.q");
        assertThat(letter.messageId()).isEqualTo(sent.messageId());
        assertThat(List.<Object>of(
                        letter.reason(),
                        letter.kind(),
                        letter.attempts(),
                        letter.queue().orElseThrow()))
                .containsExactly("failure 4", "exhausted", 4, "q");
        assertThat(letter.time().orElseThrow()).isAfter(before);
    }

    @ParameterizedTest
    @MethodSource("queues")
    void aRetryReachesOnlyTheQueueThatFailed(Queue queue, TestBroker broker) {
        JobQueue line = JobQueue.on(queue);
        broker.declare(Contract.of(Binding.of(JobQueue.EXCHANGE, Queue.quorum("other"), "#")));
        RecordingHandler seen =
                new RecordingHandler(delivery -> delivery.attempt() < 3 ? Handler.retry("not yet") : Result.ok());
        broker.start(line.worker(seen));

        broker.publish(line.jobs(), job(1));

        seen.await(3);
        broker.awaitIdle(line.jobs());
        assertThat(broker.depth("other")).isEqualTo(1);
        assertThat(broker.depth("q.dlq")).isZero();
    }

    @Test
    void thirtyRetriesAreThirtyOneAttemptsOnAQuorumQueue(TestBroker broker) {
        JobQueue line = JobQueue.retrying(Retry.immediateRequeue().maxRetries(30));
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("no"));
        broker.start(line.worker(seen));

        broker.publish(line.jobs(), job(1));

        assertThat(broker.awaitDeadLetter(line.jobs()).attempts()).isEqualTo(31);
        assertThat(seen.count()).isEqualTo(31);
    }

    @Test
    void aShortBackoffDoesNotWaitBehindALongOne(TestBroker broker) {
        JobQueue line = JobQueue.retrying(Retry.ttlBackoff()
                .maxRetries(2)
                .initialDelay(ofMillis(50))
                .multiplier(12_000)
                .maxDelay(ofMinutes(10)));
        RecordingHandler seen = new RecordingHandler(delivery ->
                delivery.payload().number() == 1 && delivery.attempt() == 2 ? Result.ok() : Handler.retry("no"));
        broker.start(line.worker(seen));
        broker.publish(line.jobs(), job(0));
        broker.awaitDepth("q-wait-600000ms", 1);

        broker.publish(line.jobs(), job(1));

        assertThat(seen.await(4).numbers()).containsExactly(0, 0, 1, 1);
        assertThat(broker.takeAll("q-wait-600000ms").get(0).expiration().orElseThrow())
                .isBetween(ofMinutes(5), ofMinutes(10));
    }

    @Test
    void aDeadLetterPutBackByHandIsNotDroppedAsACycle(TestBroker broker) {
        JobQueue line = JobQueue.retrying(JobQueue.backoff(20));
        broker.declare(line.contract());
        broker.publish(line.raw(1).expiration(ofMillis(1)).build());
        Encoded expired = broker.awaitDeadLetter(line.jobs()).raw();
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("again"));
        broker.start(line.worker(seen));

        broker.publish(expired.toBuilder().to("", "q").build());
        DeadLetter letter = broker.awaitDeadLetter(line.jobs());
        broker.publish(letter.replay().orElseThrow());

        assertThat(broker.awaitDeadLetter(line.jobs()).attempts()).isEqualTo(4);
        assertThat(seen.attempts()).containsExactly(1, 2, 3, 4, 1, 2, 3, 4);
    }

    @Test
    void yourOwnDeadLetterExchangeSeesTheFirstKey(TestBroker broker) {
        Exchange graveyard = Exchange.topic("graveyard");
        JobQueue line = JobQueue.on(
                Queue.quorum("q").retry(JobQueue.backoff(10).maxRetries(1)).deadLetter(graveyard));
        Contract contract = line.contract().and(Contract.of(Binding.of(graveyard, Queue.quorum("letters"), "job.#")));
        broker.start(Worker.builder(contract).handle(line.jobs(), delivery -> Handler.retry("no")));

        broker.publish(line.jobs(), job(1));

        assertThat(broker.take("letters", 1).get(0).routingKey()).isEqualTo("job.q");
    }

    @Test
    void onlyChosenExceptionsAreRetried(TestBroker broker) {
        JobQueue line = JobQueue.retrying(Retry.immediateRequeue());
        broker.start(line.worker(delivery -> switch (delivery.payload().number()) {
                    case 0 -> throw new UncheckedIOException(new IOException("disk"));
                    case 1 -> throw new IllegalStateException("bug");
                    default -> Handler.reject("no");
                })
                .retryOn(IOException.class));

        line.fill(broker, 3);

        assertThat(broker.awaitDeadLetters(line.jobs(), 3))
                .extracting(letter -> letter.kind() + " " + letter.attempts())
                .containsExactlyInAnyOrder("exhausted 4", "defect 1", "rejected 1");
    }

    @Test
    void aChainedPublishRejectsWhenInvalidAndRetriesWhenItFails(TestBroker broker) {
        JobQueue line = JobQueue.retrying(Retry.immediateRequeue().maxRetries(1));
        Event<Job> unheard = Event.of(JobQueue.EXCHANGE, "unheard", Job.class).externalConsumers();
        Client client = broker.client(Contract.of(unheard));
        broker.start(line.worker(delivery ->
                Handler.after(client.publish(unheard, job(delivery.payload().number() - 1)))));

        line.fill(broker, 2);

        assertThat(broker.awaitDeadLetters(line.jobs(), 2))
                .extracting(DeadLetter::kind)
                .containsExactlyInAnyOrder("rejected", "exhausted");
    }

    @Test
    void dropPoisonDiscardsWhatFails(TestBroker broker) {
        JobQueue line = JobQueue.on(Queue.quorum("q").dropPoison());
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.reject("no"));
        line.fill(broker, 25);

        broker.start(line.worker(seen));

        broker.awaitIdle(line.jobs());
        assertThat(seen.count()).isEqualTo(25);
    }

    @Test
    void aPostponedMessageUsesNoAttempts(TestBroker broker) {
        JobQueue line = JobQueue.quorum();
        AtomicBoolean up = new AtomicBoolean();
        RecordingHandler seen =
                new RecordingHandler(delivery -> up.get() ? Result.ok() : Handler.postpone("database down", null));
        Worker worker = broker.start(line.worker(seen));
        broker.publish(line.jobs(), job(1));

        seen.await(3);
        assertThat(worker.health().cause().orElseThrow()).contains("database down");
        up.set(true);

        broker.awaitIdle(line.jobs());
        assertThat(seen.attempts()).containsOnly(1);
        assertThat(broker.depth("q.dlq")).isZero();
        until(() -> worker.health().state() == State.RUNNING);
    }
}
