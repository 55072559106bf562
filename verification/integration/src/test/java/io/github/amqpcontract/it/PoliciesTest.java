package io.github.amqpcontract.it;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.dlq.QueueRenewal;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an administrator's policies do to the library's queues. */
@AmqpTest
@ExclusiveBroker
class PoliciesTest {
    public record Order(String id) {}

    private static final Command<Order> ORDER = Command.of(
            Queue.quorum("q")
                    .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(ofSeconds(30)))
                    .deliveryLimit(20)
                    .deadLetterQueue(),
            Order.class);
    private static final Contract CONTRACT = Contract.of(ORDER);
    private static final String WAIT_QUEUE = "q-wait-30000ms";

    @Test
    void renewalSavesARetryAndDeadLettersFromAnExpiresPolicy(TestBroker broker) {
        broker.declare(CONTRACT);
        broker.publish(Encoded.builder("", WAIT_QUEUE).build());
        broker.publish(Encoded.builder("", "q.dlq").messageId("first").build());
        broker.publish(Encoded.builder("", "q.dlq").messageId("second").build());
        String uri = broker.directUri();
        Connections connections = Connections.builder().uri(uri).build();
        QueueRenewal renewal = QueueRenewal.of(connections, CONTRACT);
        Result<List<String>, ContractError> renewed = renewal.renew();
        assertThat(renewed.getOrThrow()).containsExactly(WAIT_QUEUE, "q.dlq");

        // This one is used last and never renewed. Once it has expired, so would the others have.
        broker.declare(Contract.of(Queue.quorum("unused")));
        broker.publish(Encoded.builder("", "unused").build());
        setPolicy(broker, "expires", 4_000);
        await().atMost(ofSeconds(25))
                .pollInterval(ofSeconds(1))
                .pollDelay(Duration.ZERO)
                .until(() -> {
                    boolean gone = !exists(broker, "unused");
                    renewal.renew().getOrThrow();
                    return gone;
                });

        assertThat(broker.takeAll("q.dlq"))
                .extracting(letter -> letter.messageId().orElseThrow())
                .containsExactlyInAnyOrder("first", "second");
        broker.awaitDepth(WAIT_QUEUE, 1);
    }

    @Test
    void renewalNamesAQueueThatHasGone(TestBroker broker) {
        broker.declare(CONTRACT);
        broker.deleteQueue(WAIT_QUEUE);

        assertThat(QueueRenewal.of(Connections.builder().uri(broker.directUri()).build(), CONTRACT)
                        .renew()
                        .toString())
                .contains("Err", WAIT_QUEUE, "does not exist")
                .doesNotContain("q.dlq");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 100})
    void theLowerOfPolicyAndArgumentIsTheDeliveryLimit(int policy, TestBroker broker) throws IOException {
        setPolicy(broker, "delivery-limit", policy);
        broker.declare(CONTRACT);
        broker.publish(ORDER, new Order("A-1"));
        Channel channel = broker.channel();

        for (int delivery = 0; delivery <= Math.min(policy, 20); delivery++) {
            broker.awaitDepth("q", 1);
            channel.basicReject(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), true);
        }

        assertThat(broker.awaitDeadLetter(ORDER).kind()).isEqualTo("delivery_limit");
    }

    @Test
    void aPolicyOfHigherPriorityShieldsTheDeadLetterQueue(TestBroker broker) throws IOException {
        setPolicy(broker, "delivery-limit", 1);
        setPolicy(broker, "(-wait-\\d+ms|\\.dlq)$", 100, "queue-leader-locator", binary("client-local"));
        broker.declare(CONTRACT);
        broker.publish(Encoded.builder("", "q.dlq").build());
        Channel channel = broker.channel();

        for (int look = 0; look < 4; look++) {
            broker.awaitDepth("q.dlq", 1);
            channel.basicReject(channel.basicGet("q.dlq", false).getEnvelope().getDeliveryTag(), true);
        }

        broker.awaitDepth("q.dlq", 1);
    }

    /** A passive declare does not count as using a quorum queue. */
    private static boolean exists(TestBroker broker, String queue) {
        try {
            broker.channel().queueDeclarePassive(queue);
            return true;
        } catch (IOException notFound) {
            return false;
        }
    }

    private static void setPolicy(TestBroker broker, String key, int value) {
        setPolicy(broker, ".*", 0, key, Integer.toString(value));
    }

    private static void setPolicy(TestBroker broker, String pattern, int priority, String key, String term) {
        String host = URI.create(broker.directUri()).getPath().substring(1);
        String policy = "ok = rabbit_policy:set(%1$s, %2$s, %3$s, [{%2$s, %4$s}], %5$d, <<\"queues\">>, <<\"test\">>)"
                .formatted(binary(host), binary(key), binary(pattern), term, priority);
        BrokerSettings.change(broker, policy, "ok").close();
    }
}
