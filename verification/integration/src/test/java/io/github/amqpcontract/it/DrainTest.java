package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.DrainReport;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class DrainTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void finishesWhatItHoldsAndTakesNoMore(TestBroker broker) {
        line.fill(broker, 30);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery ->
                    gate.pass().flatMap(open -> delivery.payload().number() == 0 ? Handler.reject("no") : Result.ok()));
            Worker worker = broker.start(
                    line.worker(seen, options -> options.concurrency(2)).drainForever());
            broker.awaitDepth("q", 20);

            worker.pause();
            var drained = CompletableFuture.supplyAsync(worker::drain, task -> new Thread(task).start());
            until(() -> worker.health().state() == State.DRAINING);
            gate.open();

            assertThat(drained.join().getOrThrow()).hasToString("10 finished, 0 abandoned");
            assertThat(worker.health().state()).isEqualTo(State.CLOSED);
            assertThat(broker.depth("q.dlq")).isEqualTo(1);
            assertThat(line.takeAll(broker)).isEqualTo(numbers(30).subList(10, 30));
        }
    }

    @Test
    void whatTheDeadlineCutsOffGoesBackToItsQueueAndIsRepeated(TestBroker broker) {
        line.fill(broker, 3);
        AtomicInteger interrupted = new AtomicInteger();
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> {
                try {
                    return gate.pass();
                } finally {
                    interrupted.incrementAndGet();
                }
            });
            Worker worker = broker.start(line.worker(seen).drainTimeout(ofMillis(100)));
            seen.await(3);

            DrainReport report = worker.drain().getOrThrow();

            assertThat(report).hasToString("0 finished, 3 abandoned at the deadline");
            until(() -> interrupted.get() == 3);
        }
        RecordingHandler next = new RecordingHandler();
        broker.start(line.worker(next));
        assertThat(next.await(3).all()).allMatch(delivery -> delivery.redelivered() && delivery.attempt() == 1);
        assertThat(broker.depth("q.dlq")).isZero();
    }

    @Test
    void closesFromAHandlerAndTwiceWhileAProducerRuns(TestBroker broker) {
        line.fill(broker, 1_000);
        Client client = broker.client(line.contract());
        CompletableFuture<Worker> worker = new CompletableFuture<>();
        RecordingHandler seen = new RecordingHandler(delivery -> {
            if (delivery.payload().number() == 15) {
                worker.join().close();
            }
            Thread.sleep(300); // the work itself
            return Result.ok();
        });
        worker.complete(broker.start(line.worker(seen)));

        int published = 1_000;
        while (worker.join().health().state() != State.CLOSED) {
            client.publish(line.jobs(), job(published++)).getOrThrow();
        }
        worker.join().close();

        assertThat(worker.join().drain().getOrThrow().timedOut()).isFalse();
        broker.awaitDepth("q", published - seen.count());
        assertThat(seen.numbers()).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void aDrainUnderLoadLeavesNoHandledMessageBehind(int concurrency, TestBroker broker) {
        line.fill(broker, 12_000);
        RecordingHandler seen = new RecordingHandler();

        for (int round = 1; round <= 6; round++) {
            Worker worker = broker.start(
                    line.worker(seen, options -> options.prefetch(500).concurrency(concurrency)));
            seen.await(2_000 * round);
            worker.close();
        }

        broker.awaitIdle(line.jobs());
        assertThat(seen.count()).isEqualTo(12_000);
    }

    @Test
    void restartsDoNotUseUpTheDeliveryLimit(TestBroker broker) {
        JobQueue strict = JobQueue.on(Queue.quorum("q").deliveryLimit(1).deadLetterQueue());
        strict.fill(broker, 20);
        RecordingHandler seen = new RecordingHandler();

        while (seen.count() < 20) {
            int before = seen.count();
            Worker worker = broker.start(
                    strict.worker(seen, options -> options.prefetch(4).concurrency(1)));
            // The broker counts a delivery that a cancel overtakes, whatever we do. So let the first ones arrive.
            seen.await(before + 1);
            worker.close();
        }

        assertThat(seen.numbers()).containsExactlyInAnyOrderElementsOf(numbers(20));
    }

    @Test
    void closesOnTimeOverASilentLink(TestBroker broker) {
        Worker worker = broker.start(
                line.worker(new RecordingHandler()).heartbeat(ofMinutes(10)).drainTimeout(ofMillis(200)));
        broker.faults().goSilent();

        assertThat(CompletableFuture.runAsync(worker::close, task -> new Thread(task).start()))
                .succeedsWithin(ofSeconds(12));
    }

    @Test
    @ExclusiveBroker
    void leavesNoThreadOrConnectionBehind(TestBroker broker) {

        line.fill(broker, 50);
        Worker worker = broker.start(line.worker(delivery -> Handler.reject("no")));
        broker.awaitIdle(line.jobs());

        worker.close();

        until(() -> broker.connections() == 0
                && Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("amqp-contract-")));
    }
}
