package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.Fault;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The broker answers for a slow quorum queue that it has no messages. */
@AmqpTest
@ExclusiveBroker
class CountingASlowQueueTest {
    @Test
    void neitherTheTestkitNorAToolTakesItForEmpty(TestBroker broker) throws IOException {
        broker.declare(Contract.of(Queue.quorum("q")));
        broker.publish(Encoded.builder("", "q").build());
        String process = "'" + URI.create(broker.directUri()).getPath().substring(1) + "_q'";
        Connections connections = Connections.builder().uri(broker.directUri()).build();

        try (PlainChannel tool = PlainChannel.open(connections).getOrThrow()) {
            Fault stalled =
                    BrokerSettings.change(broker, "sys:suspend(" + process + ")", "sys:resume(" + process + ")");
            assertThat(tool.counts("q")).isEmpty();
            CompletableFuture<Long> depth = CompletableFuture.supplyAsync(() -> broker.depth("q"));
            staysTrue(() -> !depth.isDone());

            stalled.close();

            assertThat(depth.join()).isOne();
            assertThat(tool.counts("q").orElseThrow().getMessageCount()).isOne();
        }
    }
}
