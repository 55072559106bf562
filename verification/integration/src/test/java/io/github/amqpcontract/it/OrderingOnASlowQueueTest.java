package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** If a quorum queue takes 250 ms to count its consumers, the broker answers that it has none. */
class OrderingOnASlowQueueTest {
    private final JobQueue line =
            JobQueue.on(Queue.quorum("q").singleActiveConsumer().deadLetterQueue());

    @Test
    void aConsumerThatTookOverGoesOnWaitingWhileTheQueueDoesNotAnswer() throws Exception {
        try (var broker = new SlowQueueBroker()) {
            String uri = broker.uri();
            var factory = new ConnectionFactory();
            factory.setUri(uri);
            RecordingHandler seen = new RecordingHandler();
            try (Client client = line.client().uri(uri).connect().getOrThrow();
                    Connection connection = factory.newConnection()) {
                for (int number : numbers(3)) {
                    client.publish(line.jobs(), new Job(number, "one key")).getOrThrow();
                }
                Channel other = connection.createChannel();
                other.basicQos(1);
                var held = new CompletableFuture<Long>();
                String tag = other.basicConsume(
                        "q",
                        (ignored, first) -> held.complete(first.getEnvelope().getDeliveryTag()),
                        ignored -> {});
                until(held::isDone);

                try (Worker worker = line.worker(seen, options -> options.orderedBy(Job::text))
                        .uri(uri)
                        .start()
                        .getOrThrow()) {
                    other.basicCancel(tag);
                    until(() -> worker.health().cause().orElse("").contains("to keep order"));

                    broker.suspend("q");
                    assertThat(other.consumerCount("q")).isZero();
                    staysTrue(() -> seen.count() == 0);
                    broker.resume("q");
                    other.basicAck(held.join(), false);

                    assertThat(seen.await(2).numbers()).containsExactly(1, 2);
                }
            }
        }
    }
}
