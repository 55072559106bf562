package io.github.amqpcontract.testkit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Watches each fault through plain amqp-client, which hides nothing. */
@AmqpTest
@Timeout(60)
class FaultsTest {
    private static final Queue WORK = Queue.quorum("work");

    private TestBroker broker;

    @BeforeEach
    void declare(TestBroker broker) {
        this.broker = broker;
        broker.declare(Contract.of(WORK));
    }

    @Test
    void aCutEndsOnlyThisTestsConnectionsAndLetsNewOnesIn() throws Exception {
        try (TestBroker other = TestBroker.open()) {
            Connection theirs = connect(other);
            Connection ours = connect(broker);
            assertThat(broker.connections()).isOne();

            broker.faults().cutConnections();

            assertThat(broker.connections()).isZero();
            await().until(() -> !ours.isOpen());
            assertThat(theirs.createChannel().isOpen()).isTrue();
            assertThat(connect(broker).isOpen()).isTrue();
        }
    }

    @Test
    void connectionsAreRefusedUntilTheLastOverlappingFaultEnds() throws Exception {
        Connection before = connect(broker);
        try (var outer = broker.faults().refuseConnections()) {
            broker.faults().refuseConnections().close();

            await().until(() -> !before.isOpen());
            assertThatThrownBy(() -> connect(broker)).isInstanceOf(IOException.class);
        }
        assertThat(connect(broker).isOpen()).isTrue();
    }

    @Test
    void confirmsAloneAreWithheldAndComeAtTheEnd() throws Exception {
        Channel channel = confirming();
        try (var held = broker.faults().withholdConfirms()) {
            channel.basicPublish("", "work", null, new byte[300_000]);
            broker.awaitDepth("work", 1);

            assertThat(channel.basicGet("work", true).getBody()).hasSize(300_000);
            assertThatThrownBy(() -> channel.waitForConfirms(200)).isInstanceOf(TimeoutException.class);
        }
        assertThat(channel.waitForConfirms(30_000)).isTrue();
    }

    @Test
    void aSilentLinkStaysOpenAndCatchesUpAtTheEnd() throws Exception {
        Channel channel = confirming();
        BlockingQueue<Delivery> deliveries = consume(channel);
        try (var silence = broker.faults().goSilent()) {
            broker.publish(message("direct"));
            broker.awaitDepth("work", 0);
            channel.basicPublish("", "work", null, new byte[0]);

            assertThat(deliveries.poll(200, MILLISECONDS)).isNull();
            assertThat(channel.isOpen()).isTrue();
        }
        assertThat(channel.waitForConfirms(30_000)).isTrue();
        await().until(() -> deliveries.size() == 2);
    }

    @Test
    void aMessageWhoseAckWasWithheldComesBack() throws Exception {
        Channel channel = connect(broker).createChannel();
        broker.publish(message("m"));
        try (var lost = broker.faults().withholdAcks()) {
            channel.basicAck(consume(channel).take().getEnvelope().getDeliveryTag(), false);
            channel.close();
        }
        assertThat(broker.take("work", 1).get(0).messageId()).contains("m");
    }

    @Test
    void everyMessageComesTwiceWhetherAckedAloneOrTogether() throws Exception {
        Channel channel = connect(broker).createChannel();
        BlockingQueue<Delivery> deliveries = consume(channel);
        List<String> ids = new ArrayList<>();
        broker.faults().deliverTwice();
        List.of("a", "b", "c").forEach(id -> broker.publish(message(id)));

        for (int count = 1; count <= 6; count++) {
            Delivery delivery = deliveries.take();
            ids.add(delivery.getProperties().getMessageId());
            if (count == 1 || count % 3 == 0) {
                channel.basicAck(delivery.getEnvelope().getDeliveryTag(), count > 1);
            }
        }

        broker.awaitIdle(WORK);
        assertThat(ids).containsExactlyInAnyOrder("a", "a", "b", "b", "c", "c");
        assertThat(deliveries).isEmpty();
    }

    @Test
    void brokerWideFaultsAreRefusedWithoutTheAnnotation() {
        assertThatThrownBy(broker.faults()::memoryAlarm).hasMessageContaining("@ExclusiveBroker");
        assertThatThrownBy(broker.faults()::restartBroker).hasMessageContaining("@ExclusiveBroker");
    }

    @Test
    @ExclusiveBroker
    void aMemoryAlarmBlocksPublishersButNotTheTestkit() throws Exception {
        Channel channel = confirming();
        var blocked = new CountDownLatch(1);
        channel.getConnection().addBlockedListener(reason -> blocked.countDown(), () -> {});
        broker.publish(message("before"));
        try (var alarm = broker.faults().memoryAlarm()) {
            // The broker stops reading after a message's properties, so one with no body would still get through.
            channel.basicPublish("", "work", null, new byte[1]);

            assertThat(blocked.await(30, SECONDS)).isTrue();
            assertThat(broker.depth("work")).isOne();
        }
        assertThat(channel.waitForConfirms(30_000)).isTrue();
    }

    @Test
    @ExclusiveBroker
    void aRestartEndsConnectionsAndKeepsMessages() throws Exception {
        Connection before = connect(broker);
        broker.publish(message("kept"));
        try (var down = broker.faults().restartBroker()) {
            await().until(() -> !before.isOpen());
            assertThatThrownBy(() -> connect(broker)).isInstanceOf(IOException.class);
        }
        assertThat(connect(broker).isOpen()).isTrue();
        assertThat(broker.take("work", 1).get(0).messageId()).contains("kept");
    }

    private Channel confirming() throws Exception {
        Channel channel = connect(broker).createChannel();
        channel.confirmSelect();
        return channel;
    }

    static Encoded message(String id) {
        return Encoded.builder("", "work").messageId(id).build();
    }

    static BlockingQueue<Delivery> consume(Channel channel) throws IOException {
        BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
        channel.basicConsume("work", (tag, delivery) -> deliveries.add(delivery), tag -> {});
        return deliveries;
    }

    static Connection connect(TestBroker broker) throws Exception {
        var factory = new ConnectionFactory();
        factory.setUri(broker.uri());
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection();
    }
}
