package io.github.amqpcontract.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.Checkout.Order;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class TestBrokerTest {
    private static final Order ORDER = new Order("A-1", "eu");
    private static final Duration BRIEF = Duration.ofMillis(100);

    private TestBroker first;

    @BeforeEach
    void remember(TestBroker broker) {
        first = broker;
    }

    @AfterEach
    void isTheSameAndStillOpenAfterTheTest(TestBroker broker) {
        assertThat(broker).isSameAs(first);
        assertThat(broker.version()).matches("\\d+\\.\\d+\\..+");
    }

    @Test
    void eachHasAVirtualHostOfItsOwnUntilItIsClosed(TestBroker broker) throws Exception {
        broker.declare(Checkout.CONTRACT);
        var factory = new ConnectionFactory();
        try (TestBroker other = TestBroker.open()) {
            factory.setUri(other.directUri());
            assertThatThrownBy(() -> other.depth("billing")).hasMessageContaining("no queue \"billing\"");
        }

        assertThat(broker.depth("billing")).isZero();
        assertThatThrownBy(factory::newConnection).hasStackTraceContaining("not found");
    }

    @Test
    void aRawMessageGoesOutUnchecked(TestBroker broker) throws Exception {
        Channel channel = broker.channel();
        channel.queueDeclare("to", true, false, false, null);
        channel.queueDeclare("cc", true, false, false, null);

        broker.publish(Encoded.builder("", "to")
                .header("CC", List.of("cc"))
                .body("{".getBytes(UTF_8))
                .build());

        assertThat(broker.depth("to")).isOne();
        assertThat(broker.takeAll("cc"))
                .singleElement()
                .extracting(Encoded::body)
                .isEqualTo("{".getBytes(UTF_8));
    }

    @Test
    void aPublishThatGoesNowhereFailsAndTheNextOneWorks(TestBroker broker) {
        assertThatThrownBy(() -> broker.publish(Checkout.PLACED, ORDER)).hasMessageContaining("no exchange 'orders'");
        broker.declare(Checkout.CONTRACT);
        assertThatThrownBy(() -> broker.publish(Encoded.builder("orders", "x").build()))
                .hasMessageContaining("reached no queue");

        broker.publish(Checkout.PLACED, ORDER);

        assertThat(broker.take("billing", 1).get(0).routingKey()).isEqualTo("order.eu.placed");
    }

    @Test
    void aTapHandsOutEachPayloadOnceAndTakesNoneFromSubscribers(TestBroker broker) {
        broker.declare(Checkout.CONTRACT);
        Tap<Order> tap = broker.tap(Checkout.PLACED);
        List.of("1", "2", "3").forEach(id -> broker.publish(Checkout.PLACED, new Order(id, "r" + id)));

        assertThat(tap.await().id()).isEqualTo("1");
        assertThat(tap.await(2)).extracting(Order::id).containsExactly("2", "3");
        assertThat(tap.received()).hasSize(3);
        assertThat(broker.depth("billing")).isEqualTo(3);
        broker.timeout(BRIEF);
        assertThatThrownBy(tap::await).hasMessageContaining("and 0 came");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aQueueIsNotIdleWhileAMessageIsReadyOrUnacked(boolean quorum, TestBroker broker) throws Exception {
        Queue queue = quorum ? Queue.quorum("work") : Queue.classic("work");
        broker.declare(Contract.of(queue));
        broker.publish(Encoded.builder("", "work").build());
        broker.timeout(BRIEF);
        assertThatThrownBy(() -> broker.awaitIdle(queue)).hasMessageContaining("work: 1 ready");

        Channel channel = broker.channel();
        long tag = channel.basicGet("work", false).getEnvelope().getDeliveryTag();
        assertThatThrownBy(() -> broker.awaitIdle(queue)).hasMessageContaining("work: 0 ready");

        channel.basicAck(tag, false);
        broker.timeout(Duration.ofSeconds(30)).awaitIdle(queue);
    }

    @Test
    void aMissingQueueIsNotIdle(TestBroker broker) {
        assertThatThrownBy(() -> broker.timeout(BRIEF).awaitIdle(Checkout.BILL)).hasMessageContaining("no queues");
    }

    @Test
    void aQueueIsNotIdleWhileARetryWaits(TestBroker broker) {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(Checkout.CONTRACT).handle(Checkout.BILL, delivery -> {
            attempts.add(delivery.attempt());
            return delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
        }));
        broker.publish(Checkout.PLACED, ORDER);

        broker.awaitIdle(Checkout.BILL);

        assertThat(attempts).containsExactly(1, 2);
    }

    @Test
    void aSharedDeadLetterQueueGivesEachSourceItsOwnLetters(TestBroker broker) {
        Exchange failures = Exchange.fanout("failures");
        var audit = Checkout.PLACED.consumedBy(Queue.classic("audit").deadLetter(failures), "order.eu.*");
        var ship = Checkout.PLACED.consumedBy(Queue.classic("ship").deadLetter(failures), "order.us.*");
        broker.start(Worker.builder(Contract.of(audit, ship, Binding.of(failures, Queue.classic("failed"), "")))
                .handle(audit, delivery -> Handler.reject("audit says no"))
                .handle(ship, delivery -> Handler.reject("ship says no")));
        broker.publish(Checkout.PLACED, new Order("1", "eu"));
        broker.awaitDepth("failed", 1);
        broker.publish(Checkout.PLACED, new Order("2", "us"));

        assertThat(broker.awaitDeadLetter(ship).reason()).isEqualTo("ship says no");
        assertThat(broker.awaitDeadLetter(audit).reason()).isEqualTo("audit says no");
    }

    @Test
    void aFailedWaitShowsDepthsAndReasonsAndLeavesTheLetters(TestBroker broker) {
        broker.start(Worker.builder(Checkout.CONTRACT).handle(Checkout.BILL, delivery -> Handler.reject("no card")));
        broker.publish(Checkout.PLACED, ORDER);
        broker.awaitDepth("billing.dlq", 1);

        assertThatThrownBy(() -> broker.timeout(BRIEF).take("billing", 1))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("Waited 100 ms", "billing: 0 ready", "billing.dlq: 1 ready", "no card");
        assertThat(broker.timeout(Duration.ofSeconds(30)).awaitDeadLetters(Checkout.BILL, 1))
                .hasSize(1);
    }

    @Test
    @Timeout(20)
    void closingDoesNotWaitForAStuckHandler() throws Exception {
        var running = new CountDownLatch(1);
        var release = new CompletableFuture<Void>();
        TestBroker other = TestBroker.open();
        try (other) {
            other.start(Worker.builder(Checkout.CONTRACT).drainForever().handle(Checkout.BILL, delivery -> {
                running.countDown();
                release.join();
                return Result.ok();
            }));
            other.publish(Checkout.PLACED, ORDER);
            running.await();
        } finally {
            release.complete(null);
        }
        await().until(() -> other.connections() == 0);
    }
}
