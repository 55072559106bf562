package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.it.Ledger.Entry;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** More deploys than a delivery limit of 20 allows returns cost neither a message nor its place. */
@AmqpTest
class DeployCases {
    private static final int DEPLOYS = 25;

    @ParameterizedTest
    @CsvSource({
        "ORDERED, false",
        "ORDERED_WITH_NO_STANDBY, false",
        "FOUR_PARTITIONS, false",
        "ORDERED_CLASSIC, false",
        "PLAIN, true",
        "BATCHED, true"
    })
    void postponedMessagesOutliveRestarts(Shape shape, boolean earlierLimit, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        if (earlierLimit) {
            ledger.declareWithEarlierLimit(broker);
        }
        ledger.fill(broker, 100);
        Outage outage = Outage.postponing();

        for (int i = 0; i < DEPLOYS; i++) {
            int before = ledger.calls();
            Worker worker = broker.start(ledger.worker(outage).drainTimeout(ofSeconds(1)));
            until(() -> ledger.calls() > before || ledger.deadLetters(broker) > 0);
            worker.close();
        }
        outage.end();
        broker.start(ledger.worker(outage));

        ledger.assertAllBookedBut(broker);
    }

    @ParameterizedTest
    @CsvSource({
        "PLAIN, true",
        "ORDERED, true",
        "ORDERED, false",
        "ORDERED_WITH_NO_STANDBY, false",
        "FOUR_PARTITIONS, true",
        "SIXTEEN_PARTITIONS, true",
        "SIXTEEN_PARTITIONS, false"
    })
    void aBacklogOnAQueueWithTheEarlierLimitOutlivesDeploys(Shape shape, boolean rolling, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        ledger.declareWithEarlierLimit(broker);
        int count = 1_000;
        ledger.fill(broker, count);
        AtomicInteger workMillis = new AtomicInteger(50);
        Worker.Builder release = ledger.worker(
                delivery -> {
                    Thread.sleep(workMillis.get());
                    return Result.ok();
                },
                options -> options.concurrency(1).prefetch(shape == Shape.SIXTEEN_PARTITIONS ? 10 : 50));

        Worker old = broker.start(release);
        for (int i = 0; i < DEPLOYS; i++) {
            int before = ledger.calls();
            until(() -> ledger.calls() > before || ledger.booked() + ledger.deadLetters(broker) >= count);
            if (!rolling) {
                old.close();
            }
            Worker next = broker.start(release);
            old.close();
            old = next;
        }
        workMillis.set(0);

        ledger.assertAllBookedBut(broker);
    }

    @Test
    void keysThatWaitForARetryHoldUpNoOthersWhenWorkersJoin(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.EIGHT_PARTITIONS, Retry.ttlBackoff());
        ledger.send(
                broker,
                IntStream.range(0, 16)
                        .mapToObj(n -> new Entry("throttled-" + n, -1 - n))
                        .toList());
        Worker.Builder release = ledger.worker(delivery ->
                        delivery.payload().number() < 0 ? Handler.retryAfter(ofMinutes(2), "throttled") : Result.ok())
                .drainTimeout(ofSeconds(1));
        broker.start(release);
        until(() -> ledger.calls() >= 16);

        for (int joined = 1; joined <= 3; joined++) {
            broker.start(release);
            int expected = joined * 100;
            ledger.send(broker, Ledger.entries(expected - 100, expected));

            await().atMost(ofSeconds(20)).until(() -> ledger.booked() == expected);
        }
        assertThat(ledger.deadLetters(broker)).isZero();
    }
}
