package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class OrderingTest {
    private final Map<String, List<Integer>> done = new ConcurrentHashMap<>();
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean overlapped = new AtomicBoolean();

    private static List<Job> keyed(int count, int keys) {
        return numbers(count).stream().map(n -> new Job(n, "k" + n % keys)).toList();
    }

    private Handler<Job> recording(Handler<Job> work) {
        return delivery -> {
            Job job = delivery.payload();
            overlapped.compareAndSet(false, !busy.add(job.text()));
            try {
                return work.handle(delivery).flatMap(ok -> {
                    done.computeIfAbsent(job.text(), key -> new CopyOnWriteArrayList<>())
                            .add(job.number());
                    return Result.ok();
                });
            } finally {
                busy.remove(job.text());
            }
        };
    }

    /** A repeat may go back, but nothing may be done for the first time ahead of its turn. */
    private void assertAllDoneInOrder(int count) {
        until(() -> done.values().stream().flatMap(List::stream).distinct().count() == count);
        assertThat(overlapped).isFalse();
        assertThat(done.values())
                .allSatisfy(own -> assertThat(own.stream().distinct().toList()).isSorted());
    }

    @Test
    void eachKeyRunsInOrderThroughRetries(TestBroker broker) {
        JobQueue line = JobQueue.retrying(JobQueue.backoff(3));
        line.send(broker, keyed(1_000, 7));

        broker.start(line.worker(
                recording(delivery -> delivery.payload().number() % 11 == 0 && delivery.attempt() < 3
                        ? Handler.retry("later")
                        : Result.ok()),
                options -> options.orderedBy(Job::text).prefetch(100)));

        assertAllDoneInOrder(1_000);
    }

    @Test
    void aWaitingRetryHoldsUpOnlyItsKeyAndNoThread(TestBroker broker) {
        JobQueue line = JobQueue.retrying(
                JobQueue.backoff(600_000).maxDelay(ofMinutes(10)).maxRetries(1));
        line.send(broker, keyed(20, 2));
        RecordingHandler seen = new RecordingHandler(
                delivery -> delivery.payload().number() == 0 ? Handler.retry("later") : Result.ok());

        Worker worker = broker.start(line.worker(
                        seen,
                        options -> options.orderedBy(Job::text).prefetch(11).concurrency(1))
                .drainTimeout(ofMillis(300)));

        assertThat(seen.await(11).numbers()).containsExactly(0, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19);
        assertThat(worker.drain().getOrThrow().abandoned()).hasSize(10);
    }

    @Test
    void aKeyGoesOnAfterADeadLetterOrAKeyFunctionThatThrows(TestBroker broker) {
        JobQueue line = JobQueue.retrying(Retry.immediateRequeue());
        line.fill(broker, 3);
        RecordingHandler seen = new RecordingHandler(
                delivery -> delivery.payload().number() == 0 ? Handler.retry("never") : Result.ok());

        broker.start(line.worker(seen, options -> options.orderedBy(job -> 0 / (job.number() - 1))));

        assertThat(seen.await(5).numbers()).containsExactly(0, 0, 0, 0, 2);
        assertThat(broker.awaitDeadLetters(line.jobs(), 2))
                .extracting(letter -> letter.kind() + letter.attempts())
                .containsExactlyInAnyOrder("exhausted4", "defect1");
    }

    @Test
    void aKeysNextMessageWaitsUntilTheListenersHaveHeardOfTheLastOne(TestBroker broker) {
        JobQueue line = JobQueue.quorum();
        line.send(broker, keyed(2, 1));
        RecordingHandler seen = new RecordingHandler();
        try (var listening = new HandlerLatch()) {
            broker.start(line.worker(seen, options -> options.orderedBy(Job::text))
                    .onSettled(settlement -> listening.passIgnoringInterrupts().getOrThrow()));
            seen.await(1);
            broker.publish(line.jobs(), new Job(2, "another key"));

            assertThat(seen.await(2).numbers()).containsExactly(0, 2);
        }
        seen.await(3);
    }

    @Test
    void refusesDelaysThatCouldReachTheAckTimeout(TestBroker broker) {
        JobQueue line = JobQueue.retrying(JobQueue.backoff(600_000).maxDelay(ofMinutes(10)));

        var refused = line.worker(new RecordingHandler(), options -> options.orderedBy(Job::text))
                .uri(broker.uri())
                .start();

        assertThat(IntegrationAssertions.error(refused).toString()).contains("1800 s", "ack timeout");
        broker.start(line.worker(
                new RecordingHandler(), options -> options.orderedBy(Job::text).ackTimeout(ofMinutes(60))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void orderHoldsAcrossReconnects(String type, TestBroker broker) {
        JobQueue line = JobQueue.on(JobQueue.ofType(type).deadLetterQueue());
        line.send(broker, keyed(600, 5));
        CompletableFuture<Worker> worker = new CompletableFuture<>();
        Set<Integer> cutAt = ConcurrentHashMap.newKeySet();

        worker.complete(broker.start(line.worker(
                recording(delivery -> {
                    int number = delivery.payload().number();
                    if (number % 200 == 50 && cutAt.add(number)) {
                        // This handler is still running when its message and its followers come again.
                        worker.join();
                        broker.faults().cutConnections();
                        until(() -> worker.join().health().state() == State.RECOVERING);
                        until(() -> worker.join().health().state() == State.RUNNING);
                    }
                    return Result.ok();
                }),
                options -> options.orderedBy(Job::text).prefetch(40))));

        assertAllDoneInOrder(600);
    }

    @Test
    void aNewConsumerWaitsUntilTheBrokerHasDroppedTheLastOne(TestBroker broker) throws Exception {
        JobQueue line = JobQueue.quorum();
        Worker worker =
                broker.start(line.worker(recording(delivery -> Result.ok()), options -> options.orderedBy(Job::text))
                        .heartbeat(ofSeconds(60)));
        // It stands in for the worker's own consumer, on a link that the broker has not yet found dead.
        Channel stale = broker.channel();
        try (var outage = broker.faults().refuseConnections()) {
            until(() -> stale.consumerCount("q") == 0);
            stale.basicQos(3);
            stale.basicConsume("q", new DefaultConsumer(stale));
            line.send(broker, keyed(10, 1));
            broker.awaitDepth("q", 7);
        }
        until(() -> !done.isEmpty() || worker.health().cause().orElse("").contains("to keep order"));

        stale.close();

        assertAllDoneInOrder(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void orderHoldsAcrossHandoversOfASingleActiveConsumer(String type, TestBroker broker) {
        JobQueue line = JobQueue.on(JobQueue.ofType(type).singleActiveConsumer().deadLetterQueue());
        RecordingHandler seen = new RecordingHandler(recording(delivery -> {
            Thread.sleep(5); // the work itself
            return Result.ok();
        }));
        List<Worker> workers = numbers(3).stream()
                .map(n -> broker.start(line.worker(
                        seen, options -> options.orderedBy(Job::text).prefetch(50))))
                .toList();
        line.send(broker, keyed(600, 4));

        seen.await(100);
        workers.get(0).close();
        seen.await(300);
        workers.get(1).close();

        assertAllDoneInOrder(600);
        assertThat(seen.count()).isEqualTo(600);
    }

    @Test
    void aStandbyThatJoinsAsTheActiveConsumerStartsRunsNothingAheadOfIt(TestBroker broker) {
        JobQueue line =
                JobQueue.on(JobQueue.ofType("quorum").singleActiveConsumer().deadLetterQueue());
        line.send(broker, keyed(30, 1));
        RecordingHandler standby = new RecordingHandler(recording(delivery -> Result.ok()));

        try (var gate = new HandlerLatch()) {
            RecordingHandler first = new RecordingHandler(recording(delivery -> gate.pass()));
            broker.start(line.worker(first, options -> options.orderedBy(Job::text)));
            broker.start(line.worker(standby, options -> options.orderedBy(Job::text)));
            first.await(1);
            staysTrue(() -> standby.count() == 0);
        }

        assertAllDoneInOrder(30);
        assertThat(standby.count()).isZero();
    }
}
