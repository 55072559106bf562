package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.QueueCount;
import io.github.amqpcontract.client.connection.QueueCounter;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.Fault;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The broker answers for a slow quorum queue that it has no messages. */
@AmqpTest
@ExclusiveBroker
class CountingASlowQueueTest {
    private static final Queue QUEUE = Queue.quorum("q");

    @Test
    void neitherTheTestkitNorAToolTakesItForEmpty(TestBroker broker) throws IOException {
        broker.declare(Contract.of(QUEUE));
        broker.publish(Encoded.builder("", "q").build());
        String process = "'" + URI.create(broker.directUri()).getPath().substring(1) + "_q'";
        Connections connections = Connections.builder().uri(broker.directUri()).build();

        try (QueueCounter tool = new QueueCounter(connections)) {
            Fault stalled =
                    BrokerSettings.change(broker, "sys:suspend(" + process + ")", "sys:resume(" + process + ")");
            assertThat(tool.count(QUEUE).state()).isEqualTo(QueueCount.State.UNKNOWN);
            CompletableFuture<Long> depth = CompletableFuture.supplyAsync(() -> broker.depth("q"));
            staysTrue(() -> !depth.isDone());

            stalled.close();

            assertThat(depth.join()).isOne();
            assertThat(tool.count(QUEUE).messages()).isOne();
        }
    }

    /** The broker gives that answer at once if the queue has no leader. */
    @Test
    void aToolDoesNotTakeAQueueWithNoLeaderForEmptyAndKeepsItsOtherCounts(TestBroker broker) throws IOException {
        Queue empty = Queue.quorum("empty");
        Queue single = Queue.quorum("single").argument("x-single-active-consumer", true);
        broker.declare(Contract.of(QUEUE, empty, single, Queue.stream("stream")));
        broker.publish(Encoded.builder("", "q").build());
        String server =
                "quorum_queues, {'" + URI.create(broker.directUri()).getPath().substring(1) + "_q', node()}";

        try (QueueCounter tool =
                new QueueCounter(Connections.builder().uri(broker.directUri()).build())) {
            Fault leaderless = BrokerSettings.change(
                    broker, "ra:stop_server(" + server + ")", "ra:restart_server(" + server + ")");

            assertThat(tool.await("q").state()).isEqualTo(QueueCount.State.UNKNOWN);
            for (String name : List.of("empty", "single", "stream")) {
                assertThat(tool.await(name)).as(name).isEqualTo(new QueueCount(QueueCount.State.KNOWN, 0, 0, ""));
            }
            assertThat(tool.await("typo").state()).isEqualTo(QueueCount.State.MISSING);

            leaderless.close();

            await().until(() -> tool.count(QUEUE).messages() == 1);
        }
    }
}
