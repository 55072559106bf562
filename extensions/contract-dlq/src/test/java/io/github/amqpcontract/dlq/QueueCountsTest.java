package io.github.amqpcontract.dlq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

@AmqpTest
class QueueCountsTest {
    @Test
    void anEmptyQueueOnADistantBrokerCountsAsEmpty(TestBroker broker) throws IOException {
        broker.declare(BillingLetters.CONTRACT);

        var counts = QueueCounts.await(withLatency(broker.channel(), 300), BillingLetters.DLQ);

        assertThat(counts.getMessageCount()).isZero();
    }

    private static Channel withLatency(Channel channel, long millis) {
        return (Channel) Proxy.newProxyInstance(
                Channel.class.getClassLoader(), new Class<?>[] {Channel.class}, (proxy, method, arguments) -> {
                    Thread.sleep(millis);
                    return method.invoke(channel, arguments);
                });
    }
}
