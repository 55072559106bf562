package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.it.Ledger.Entry;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Health is not {@code RUNNING} while a queue or a partition has messages and stands still, and is again afterwards. */
@AmqpTest
class StandstillCases {
    private static final String STUCK = "stuck";

    private static List<Entry> stuckEntries() {
        return IntStream.range(0, 20).mapToObj(n -> new Entry(STUCK, -20 + n)).toList();
    }

    private static void assertReported(Worker worker, Duration within) {
        await().atMost(within).until(() -> worker.health().state() != Health.State.RUNNING);
        await().during(ofSeconds(4))
                .atMost(ofSeconds(30))
                .failFast("health is RUNNING again", () -> worker.health().state() == Health.State.RUNNING)
                .until(() -> worker.health().cause().isPresent());
    }

    private static void assertRecovers(TestBroker broker, Ledger ledger, Worker worker) {
        ledger.assertAllBookedBut(broker);
        until(() -> worker.health().state() == Health.State.RUNNING);
    }

    @ParameterizedTest
    @EnumSource(names = {"ORDERED", "FOUR_PARTITIONS"})
    void aKeyThatWaitsForARetryAndFillsThePrefetch(Shape shape, TestBroker broker) {
        Ledger ledger = new Ledger(shape, Retry.ttlBackoff());
        ledger.send(broker, stuckEntries());
        ledger.fill(broker, 100);

        Worker worker =
                broker.start(ledger.worker(delivery -> delivery.payload().number() == -20 && delivery.attempt() == 1
                        ? Handler.retryAfter(ofSeconds(25), "throttled")
                        : Result.ok()));

        assertReported(worker, ofSeconds(15));
        assertRecovers(broker, ledger, worker);
    }

    @Test
    void aPartitionWhoseFirstMessageIsPostponedWhileTheOthersFlow(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.FOUR_PARTITIONS);
        ledger.send(broker, stuckEntries());
        ledger.fill(broker, 100);
        Outage outage = Outage.postponing();

        Worker worker = broker.start(ledger.worker(
                delivery -> delivery.payload().account().equals(STUCK) ? outage.handle(delivery) : Result.ok()));

        assertReported(worker, ofSeconds(15));
        assertThat(ledger.booked()).isPositive();
        assertThat(worker.health().state()).isEqualTo(Health.State.DEGRADED);
        outage.end();
        assertRecovers(broker, ledger, worker);
    }

    @Test
    void aPartitionWhoseHandlerNeverReturns(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.FOUR_PARTITIONS);
        ledger.send(broker, stuckEntries());
        ledger.fill(broker, 100);
        try (var latch = new HandlerLatch()) {
            Worker worker = broker.start(
                    ledger.worker(delivery -> delivery.payload().account().equals(STUCK) ? latch.pass() : Result.ok()));

            assertReported(worker, ofSeconds(45));
            latch.open();
            assertRecovers(broker, ledger, worker);
        }
    }

    @Test
    void partitionsThatWereHandedBackWhileAnotherHasTheOnlyHandler(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.SIXTEEN_PARTITIONS);
        ledger.fill(broker, 320);
        AtomicInteger workMillis = new AtomicInteger(200);

        Worker worker = broker.start(ledger.worker(
                delivery -> {
                    Thread.sleep(workMillis.get());
                    return Result.ok();
                },
                options -> options.concurrency(1).ackTimeout(ofSeconds(2))));

        assertReported(worker, ofSeconds(15));
        workMillis.set(0);
        assertRecovers(broker, ledger, worker);
    }
}
