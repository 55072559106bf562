package io.github.amqpcontract.dlq;

import static io.github.amqpcontract.dlq.BillingLetters.DLQ;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A kill hands back the letters in hand, and a quorum queue drops those that are at its delivery limit. */
@AmqpTest
class DeliveryLimitRiskTest {
    @Test
    void takesNoLetterFromAQueueWithALimitUntilItIsToldTo(TestBroker broker) throws IOException {
        Map<String, Object> arguments = Map.of(
                "x-queue-type",
                "quorum",
                "x-delivery-limit",
                0,
                "x-max-length",
                500L,
                "x-dead-letter-exchange",
                "it's elsewhere",
                "x-single-active-consumer",
                false);
        broker.channel().queueDeclare(DLQ, true, false, false, arguments);
        BillingLetters.fill(broker, 3);
        DeadLetterQueue letters = BillingLetters.cautious(broker)
                .onProgress((done, total) -> broker.faults().cutConnections());

        assertThat(List.of(
                        letters.list(Selection.all()),
                        letters.replay(Selection.all()),
                        letters.purge(Selection.all().limit(1))))
                .allSatisfy(result -> assertThat(result.toString()).contains("Err", "has a delivery limit"));
        assertThat(BillingLetters.open(broker)
                        .list(Selection.all())
                        .getOrThrow()
                        .total())
                .isEqualTo(3);
        assertThat(BillingLetters.cautious(broker)
                        .purge(Selection.all())
                        .getOrThrow()
                        .removed())
                .isEqualTo(3);
    }

    @Test
    void stopsAtALetterThatWasHandedBackIfTheLimitIsNotKnown(TestBroker broker) throws IOException {
        broker.channel().queueDeclare(DLQ, true, false, false, Map.of("x-queue-type", "quorum"));
        BillingLetters.fill(broker, 1);
        DeadLetterQueue letters = BillingLetters.cautious(broker);
        assertThat(letters.list(Selection.all()).getOrThrow().total()).isOne();
        handBack(broker);

        assertThat(letters.purge(Selection.all().limit(1)).toString()).contains("Err", "had been handed back");

        assertThat(letters.list(Selection.all()).getOrThrow().total()).isOne();
    }

    @Test
    void goesOnWhereTheLimitIsLifted(TestBroker broker) throws IOException {
        broker.declare(BillingLetters.CONTRACT);
        BillingLetters.fill(broker, 1);
        handBack(broker);

        assertThat(BillingLetters.cautious(broker)
                        .list(Selection.all())
                        .getOrThrow()
                        .total())
                .isOne();
    }

    @Test
    void aLetterThatTheBrokerGaveUpOnDoesNotSayThatItHadNoAttempts(TestBroker broker) throws IOException {
        broker.declare(Contract.of(Queue.quorum("billing").deliveryLimit(0).deadLetterQueue()));
        broker.publish(Encoded.builder("", "billing").build());
        Channel channel = broker.channel();
        channel.basicReject(channel.basicGet("billing", false).getEnvelope().getDeliveryTag(), true);
        broker.awaitDepth(DLQ, 1);
        List<DeadLetter> seen = new ArrayList<>();

        BillingLetters.cautious(broker).forEach(Selection.all(), seen::add).getOrThrow();

        assertThat(seen.get(0).kind()).isEqualTo("delivery_limit");
        assertThat(seen.get(0).knownAttempts()).isEmpty();
        assertThat(seen.get(0).attempts()).isOne();
    }

    private static void handBack(TestBroker broker) throws IOException {
        Channel browser = broker.channel();
        browser.basicReject(browser.basicGet(DLQ, false).getEnvelope().getDeliveryTag(), true);
        broker.awaitDepth(DLQ, 1);
    }
}
