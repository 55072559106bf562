package io.github.amqpcontract.dlq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.Credentials;
import io.github.amqpcontract.client.connection.QueueCount;
import io.github.amqpcontract.client.connection.QueueCounter;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The counter checks an empty quorum queue with a fetch, on a second connection. */
@AmqpTest
class CountingALiveQueueTest {
    @Test
    void aMessageThatArrivesWhileTheCounterConnectsIsCountedAndNotFetched(TestBroker broker) throws IOException {
        Queue queue = Queue.quorum("q");

        try (QueueCounter counter = counterThatAMessageOvertakes(broker, queue)) {
            await().until(() -> counter.count(queue).messages() == 1);
        }

        assertThat(broker.channel().basicGet("q", true).getEnvelope().isRedeliver())
                .isFalse();
    }

    @Test
    void aQueueWithALowDeliveryLimitIsNeverFetchedFrom(TestBroker broker) throws IOException {
        Queue queue = Queue.quorum("q").deliveryLimit(1);

        try (QueueCounter counter = counterThatAMessageOvertakes(broker, queue)) {
            await().until(() -> counter.count(queue).isKnown());

            assertThat(counter.count(queue)).isEqualTo(new QueueCount(QueueCount.State.KNOWN, 0, 0, ""));
        }
    }

    /** A message arrives on the queue while the counter opens its connection for fetches. */
    private static QueueCounter counterThatAMessageOvertakes(TestBroker broker, Queue queue) {
        broker.declare(Contract.of(queue));
        String[] user = URI.create(broker.directUri()).getUserInfo().split(":", 2);
        AtomicInteger opened = new AtomicInteger();
        return new QueueCounter(Connections.builder()
                .uri(broker.directUri())
                .credentials(() -> {
                    if (opened.incrementAndGet() == 2) {
                        broker.publish(Encoded.builder("", queue.name()).build());
                    }
                    return Credentials.of(user[0], user[1]);
                })
                .build());
    }
}
