package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Long waits dead-letter nothing. An ack timeout of 2 s stands for the broker's 30 minutes. */
@AmqpTest
class BacklogCases {
    private static final Duration ACK_TIMEOUT = ofSeconds(2);

    /** Enough for more than the 21 hand-backs that a delivery limit of 20 allows. */
    private static final Duration LONG_OUTAGE = ofSeconds(30);

    @ParameterizedTest
    @CsvSource({"SIXTEEN_PARTITIONS, false", "SIXTEEN_PARTITIONS, true", "ORDERED, true", "PLAIN, true"})
    void aBacklogThatOutlastsManyAckTimeoutsIsWorkedThrough(Shape shape, boolean earlierLimit, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        if (earlierLimit) {
            ledger.declareWithEarlierLimit(broker);
        }
        int count = shape == Shape.SIXTEEN_PARTITIONS ? 320 : 160;
        ledger.fill(broker, count);

        broker.start(ledger.worker(
                delivery -> {
                    Thread.sleep(200); // the work itself
                    return Result.ok();
                },
                options -> (shape == Shape.SIXTEEN_PARTITIONS ? options : options.prefetch(count))
                        .concurrency(1)
                        .ackTimeout(ACK_TIMEOUT)));

        ledger.assertAllBookedBut(broker);
    }

    @ParameterizedTest
    @CsvSource({"ORDERED, false", "FOUR_PARTITIONS, false", "BATCHED, false", "CLASSIC, false", "PLAIN, true"})
    void anOutageBehindABreakerMayOutlastManyAckTimeouts(Shape shape, boolean earlierLimit, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        if (earlierLimit) {
            ledger.declareWithEarlierLimit(broker);
        }
        ledger.fill(broker, 100);
        Outage outage = Outage.retrying();
        Worker worker = broker.start(ledger.worker(
                outage, options -> options.pauseOnFailures(3, ofMillis(200)).ackTimeout(ACK_TIMEOUT)));
        until(() -> worker.health().state() != Health.State.RUNNING);

        await().pollInterval(ofMillis(500))
                .during(LONG_OUTAGE)
                .atMost(LONG_OUTAGE.multipliedBy(2))
                .failFast("a dead letter", () -> ledger.deadLetters(broker) > 0)
                .failFast("health is RUNNING", () -> worker.health().state() == Health.State.RUNNING)
                .until(() -> ledger.deadLetters(broker) == 0);
        outage.end();

        ledger.assertAllBookedBut(broker);
        until(() -> worker.health().state() == Health.State.RUNNING);
    }

    @ParameterizedTest
    @CsvSource({"PLAIN, false", "PLAIN, true", "CLASSIC, false"})
    void messagesThatAreAlwaysPostponedMakeWayAndUseNoAttempt(Shape shape, boolean earlierLimit, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        if (earlierLimit) {
            ledger.declareWithEarlierLimit(broker);
        }
        ledger.fill(broker, 110);
        Outage stale = Outage.postponing();
        Set<Integer> attempts = ConcurrentHashMap.newKeySet();

        broker.start(ledger.worker(delivery -> {
            attempts.add(delivery.attempt());
            return delivery.payload().number() < 10 ? stale.handle(delivery) : Result.ok();
        }));

        await().atMost(ofSeconds(30)).until(() -> ledger.booked() == 100);
        stale.end();
        ledger.assertAllBookedBut(broker);
        assertThat(attempts).containsOnly(1);
    }

    @Test
    void aMessageThatIsAlwaysPostponedDoesNotHoldUpTheRestOfItsBatchForEver(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.BATCHED);
        ledger.fill(broker, 100);
        Outage stale = Outage.postponing();

        broker.start(
                ledger.worker(delivery -> delivery.payload().number() == 50 ? stale.handle(delivery) : Result.ok()));

        await().atMost(ofSeconds(30)).until(() -> ledger.booked() == 99);
        stale.end();
        ledger.assertAllBookedBut(broker);
    }

    @ParameterizedTest
    @EnumSource(names = {"BATCHED", "BATCHED_PARTITIONS"})
    void aMessageThatHangsItsBatchIsDeadLetteredAlone(Shape shape, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        ledger.fill(broker, 100);
        try (var never = new HandlerLatch()) {
            broker.start(ledger.worker(
                    delivery -> delivery.payload().number() == 50 ? never.pass() : Result.ok(),
                    options -> options.handlerTimeout(ofSeconds(2))));

            ledger.assertAllBookedBut(broker, 50);
        }
    }
}
