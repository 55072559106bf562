package io.github.amqpcontract.dlq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@AmqpTest
class QueuePassTest {
    /** RabbitMQ 4.3 counts a reject, or a channel that closes, against the delivery limit. It does not count a nack. */
    @Test
    void nacksALetterThatItCannotCopy(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        broker.publish(BillingLetters.letter("huge")
                .header("padding", "x".repeat(115 << 10))
                .build());
        Channel real = broker.channel();
        List<String> calls = new ArrayList<>();
        Channel watched = (Channel) Proxy.newProxyInstance(
                Channel.class.getClassLoader(), new Class<?>[] {Channel.class}, (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    return method.invoke(real, arguments);
                });

        new QueuePass(watched, broker.client(Contract.of()), BillingLetters.DLQ, QueuePass.Action.KEEP)
                .run(1, Selection.all(), letter -> {}, (done, total) -> {})
                .getOrThrow();

        assertThat(calls).contains("basicNack").doesNotContain("basicReject", "basicAck");
        broker.awaitDepth(BillingLetters.DLQ, 1);
        assertThat(real.isOpen()).isTrue();
    }
}
