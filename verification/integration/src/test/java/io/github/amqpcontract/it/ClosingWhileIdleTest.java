package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With no handler running, {@code close()} does not sit out its 30 s for work that is far off. */
@AmqpTest
class ClosingWhileIdleTest {
    private static void assertClosesAtOnceAndLeavesTheRest(TestBroker broker, Ledger ledger, Worker.Builder builder) {
        ledger.fill(broker, 5);
        Worker worker = broker.start(builder);
        until(() -> ledger.calls() > 0);

        long began = System.nanoTime();
        worker.close();

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(ofSeconds(10));
        broker.start(ledger.worker(delivery -> Result.ok()));
        ledger.assertAllBookedBut(broker);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "ORDERED_WITH_NO_STANDBY", "FOUR_PARTITIONS", "CLASSIC"})
    void underARateLimit(Shape shape, TestBroker broker) {
        Ledger ledger = new Ledger(shape);
        assertClosesAtOnceAndLeavesTheRest(
                broker, ledger, ledger.worker(delivery -> Result.ok(), options -> options.rateLimit(1, ofMinutes(1))));
    }

    @Test
    void behindAnOpenBreaker(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.PLAIN);
        assertClosesAtOnceAndLeavesTheRest(
                broker,
                ledger,
                ledger.worker(
                        Outage.retrying(), options -> options.concurrency(1).pauseOnFailures(1, ofMinutes(1))));
    }

    @Test
    void withPostponedMessages(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.PLAIN);
        assertClosesAtOnceAndLeavesTheRest(broker, ledger, ledger.worker(Outage.postponing()));
    }

    @Test
    void withOrderedMessagesThatWaitForARetry(TestBroker broker) {
        Ledger ledger = new Ledger(Shape.ORDERED_WITH_NO_STANDBY, Retry.ttlBackoff());
        assertClosesAtOnceAndLeavesTheRest(
                broker, ledger, ledger.worker(delivery -> Handler.retryAfter(ofMinutes(2), "throttled")));
    }
}
