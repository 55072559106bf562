package io.github.amqpcontract.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sharing the broker's count with a TypeScript worker must not bring the delivery limit down on our retries. */
@AmqpTest
class DeliveryCountTest {
    private final List<Integer> attempts = new CopyOnWriteArrayList<>();

    @Test
    void aBudgetAboveTheBrokersDefaultLimitIsSpentInFull(TestBroker broker) {
        assertSpentInFull(broker, Queue.quorum("work"), 30);
    }

    @Test
    void aBudgetAboveTheQueuesOwnLimitIsSpentInFull(TestBroker broker) {
        assertSpentInFull(broker, Queue.quorum("work").deliveryLimit(2), 5);
    }

    @Test
    void aCountThatAProducerCopiedIsNotBelieved(TestBroker broker) {
        broker.start(Shared.worker().handle(Shared.QUORUM_REQUEUE, this::fail));

        broker.publish(Shared.QUORUM_REQUEUE.message(new Shared.Job("j")).encode().getOrThrow().toBuilder()
                .header("x-delivery-count", 7)
                .build());

        broker.awaitDeadLetter(Shared.QUORUM_REQUEUE);
        assertThat(attempts).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aRedeliveryIsNoAttemptInAContractThatIsNotCompatible(TestBroker broker) throws IOException {
        Contract ours = Contract.of(Shared.QUORUM_REQUEUE, Shared.FAILED_JOBS);
        broker.client(ours).publish(Shared.QUORUM_REQUEUE, new Shared.Job("j")).getOrThrow();
        Channel channel = broker.channel();
        channel.basicReject(
                channel.basicGet("quorum-requeue", false).getEnvelope().getDeliveryTag(), true);

        broker.start(Worker.builder(ours).handle(Shared.QUORUM_REQUEUE, this::fail));

        broker.awaitDeadLetter(Shared.QUORUM_REQUEUE);
        assertThat(attempts).containsExactly(1, 2, 3, 4);
    }

    private void assertSpentInFull(TestBroker broker, Queue queue, int retries) {
        Command<Shared.Job> job = Shared.job(
                queue.retry(Retry.immediateRequeue().maxRetries(retries)).deadLetterQueue());
        broker.start(Worker.builder(Contract.of(job).compatibleWithTypeScript()).handle(job, this::fail));

        broker.publish(job, new Shared.Job("j"));

        assertThat(broker.awaitDeadLetter(job).kind()).isEqualTo("exhausted");
        assertThat(attempts)
                .isEqualTo(IntStream.rangeClosed(1, retries + 1).boxed().toList());
    }

    private Result<Void, HandlerError> fail(Delivery<Shared.Job> delivery) {
        attempts.add(delivery.attempt());
        return Handler.retry("down");
    }
}
