package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A message is dead-lettered only for failing alone: not for its batch, and not for an outage that a breaker has seen. */
@AmqpTest
class FailingAloneTest {
    private static final Duration EVERY = ofMillis(10);

    private static Retry retries(int count) {
        return count == 0 ? Retry.none() : JobQueue.backoff(10).maxRetries(count);
    }

    @ParameterizedTest
    @CsvSource({"BATCHED, 0", "BATCHED, 2", "BATCHED_PARTITIONS, 2"})
    void aMessageThatMakesItsBatchRetryIsDeadLetteredAlone(Shape shape, int retries, TestBroker broker) {
        Ledger ledger = new Ledger(shape, retries(retries));
        ledger.fill(broker, 100);

        broker.start(ledger.worker(
                delivery -> delivery.payload().number() == 50 ? Handler.retry("no such account") : Result.ok(),
                options -> options.batch(100, ofMillis(100))));

        assertThat(ledger.assertAllBookedBut(broker, 50))
                .extracting(DeadLetter::kind)
                .containsExactly("exhausted");
    }

    @ParameterizedTest
    @CsvSource({
        "PLAIN, 3, 3, false",
        "PLAIN, 3, 0, false",
        "PLAIN, 200, 0, false",
        "PLAIN, 200, 3, true",
        "ORDERED, 3, 3, false",
        "FOUR_PARTITIONS, 200, 0, true",
        "BATCHED, 200, 0, true",
        "CLASSIC, 200, 0, false"
    })
    void anOutageBehindABreakerCostsNoMessage(
            Shape shape, int messages, int retries, boolean throwing, TestBroker broker) {
        Ledger ledger = new Ledger(shape, retries(retries));
        ledger.fill(broker, messages);
        Outage outage = throwing ? Outage.throwing() : Outage.retrying();
        Worker worker = broker.start(ledger.worker(outage, options -> options.pauseOnFailures(3, EVERY)));

        until(() -> ledger.calls() > 50 || ledger.deadLetters(broker) > 0);
        assertThat(ledger.deadLetters(broker)).isZero();
        assertThat(worker.health().state()).isEqualTo(Health.State.RECOVERING);
        outage.end();

        ledger.assertAllBookedBut(broker);
    }

    @Test
    void aSlowSuccessFromBeforeTheOutageDoesNotEndIt(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.PLAIN);
        ledger.fill(broker, 50);
        Outage outage = Outage.throwing();
        CountDownLatch slowOneBegan = new CountDownLatch(1);
        try (var slow = new HandlerLatch()) {
            broker.start(ledger.worker(
                    delivery -> {
                        if (delivery.payload().number() == 0) {
                            slowOneBegan.countDown();
                            return slow.pass();
                        }
                        slowOneBegan.await();
                        return outage.handle(delivery);
                    },
                    options -> options.pauseOnFailures(3, EVERY)));
            until(() -> ledger.calls() > 30 || ledger.deadLetters(broker) > 0);
        }

        until(() -> ledger.calls() > 80 || ledger.deadLetters(broker) > 0);
        outage.end();

        ledger.assertAllBookedBut(broker);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "ORDERED"})
    void badMessagesThatOpenTheBreakerLetTheOthersHaveTheirTurn(Shape shape, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        ledger.fill(broker, Ledger.ACCOUNTS);

        broker.start(ledger.worker(
                delivery -> delivery.payload().number() < 5 ? Handler.retry("no such account") : Result.ok(),
                options -> options.concurrency(1).pauseOnFailures(3, EVERY)));

        until(() -> ledger.booked() == Ledger.ACCOUNTS - 5);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "ORDERED"})
    void aBreakerDoesNotShelterAMessageThatFailsAmongHealthyOnes(Shape shape, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        ledger.fill(broker, 100);

        broker.start(ledger.worker(
                delivery -> delivery.payload().number() == 50 ? Handler.retry("no such account") : Result.ok(),
                options -> options.pauseOnFailures(3, EVERY)));

        ledger.assertAllBookedBut(broker, 50);
    }
}
