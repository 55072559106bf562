package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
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
import org.junit.jupiter.api.Test;

/** A worker's bounds and batches cover all the partitions of a queue together. */
@AmqpTest
class PartitionsTogetherTest {
    @Test
    void theBoundOnAbandonedHandlersHoldsForAll(TestBroker broker) {
        int concurrency = 10;
        int maxAbandoned = 100;
        Ledger ledger = new Ledger(Shape.SIXTEEN_PARTITIONS);
        ledger.fill(broker, 400);
        try (var latch = new HandlerLatch()) {
            Worker worker = broker.start(ledger.worker(
                    delivery -> latch.passIgnoringInterrupts(), options -> options.handlerTimeout(ofMillis(50))));

            until(() -> worker.health().state() == Health.State.BLOCKED || ledger.calls() == 400);

            staysTrue(() -> ledger.calls() <= maxAbandoned + concurrency);
            assertThat(worker.health().abandonedThreads()).isBetween(maxAbandoned, maxAbandoned + concurrency);
        }
    }

    @Test
    void aBatchSpansThem(TestBroker broker) {
        int each = 100;
        Ledger ledger = new Ledger(Shape.BATCHED_PARTITIONS);
        ledger.fill(broker, each * Ledger.ACCOUNTS);

        broker.start(ledger.worker(delivery -> Result.ok()));

        await().atMost(ofSeconds(45)).until(() -> ledger.booked() == each * Ledger.ACCOUNTS);
        ledger.assertAllBookedBut(broker);
        assertThat(ledger.calls()).isLessThanOrEqualTo(2 * each);
    }
}
