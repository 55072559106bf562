package io.github.amqpcontract.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@AmqpTest
@Timeout(60)
class BrokerSettingsTest {
    private TestBroker broker;

    @BeforeEach
    void declare(TestBroker broker) {
        this.broker = broker;
        broker.declare(Contract.of(Queue.quorum("work")));
    }

    @Test
    @ExclusiveBroker
    void theLargestMessageCanBeLoweredForAWhile() throws Exception {
        try (var small = BrokerSettings.maxMessageSize(broker, 1000)) {
            Channel channel = openChannel();
            channel.confirmSelect();
            channel.basicPublish("", "work", null, new byte[1001]);
            await().until(() -> !channel.isOpen());
            assertThat(channel.getCloseReason()).hasMessageContaining("larger than");
        }
        broker.publish(Encoded.builder("", "work").body(new byte[1001]).build());
    }

    @Test
    @ExclusiveBroker
    void theAckTimeoutCanBeLowered() throws Exception {
        BrokerSettings.ackTimeout(broker, Duration.ofMillis(300));
        Channel channel = openChannel();
        broker.publish(Encoded.builder("", "work").build());
        channel.basicConsume("work", (tag, delivery) -> {}, tag -> {});

        await().until(() -> !channel.isOpen());
        assertThat(channel.getCloseReason()).hasMessageContaining("timed out");
    }

    private Channel openChannel() throws Exception {
        var factory = new ConnectionFactory();
        factory.setUri(broker.uri());
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection().createChannel();
    }
}
