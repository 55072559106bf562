package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The queue here has the arguments that releases 0e1625a and fe9a563 give it. */
@AmqpTest
class EarlierQueuesTest {
    public record Job(int number) {}

    private static final Queue QUEUE = Queue.quorum("q").deadLetterQueue();

    @Test
    void oneIsAcceptedAsItIsAndAnyOtherDifferenceIsNamed(TestBroker broker) throws IOException {
        Map<String, Object> arguments = Map.of(
                "x-queue-type", "quorum",
                "x-dead-letter-exchange", "q.dlx",
                "x-dead-letter-strategy", "at-least-once",
                "x-overflow", "reject-publish",
                "x-delivery-limit", 20L);
        broker.channel().queueDeclare("q", true, false, false, arguments);
        Command<Job> jobs = Command.of(QUEUE, Job.class);

        broker.declare(Contract.of(jobs));
        broker.client(Contract.of(jobs)).publish(jobs, new Job(1)).getOrThrow();

        broker.awaitDepth("q", 1);
        assertThat(connecting(broker, QUEUE.singleActiveConsumer())).contains("Defect", "x-single-active-consumer");
        assertThat(connecting(broker, QUEUE.deliveryLimit(30))).contains("Defect", "x-delivery-limit");
    }

    private static String connecting(TestBroker broker, Queue queue) {
        return Client.builder(Contract.of(Command.of(queue, Job.class)))
                .uri(broker.uri())
                .connect()
                .toString();
    }
}
