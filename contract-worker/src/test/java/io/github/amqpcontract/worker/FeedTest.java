package io.github.amqpcontract.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Queue;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FeedTest {
    @Test
    void aDeliveryThatCannotBeTakenEndsTheChannelBeforeAnAckCanCoverIt() {
        var firstCall = new CompletableFuture<String>();
        Channel channel = (Channel) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Channel.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("isOpen")) {
                        return true;
                    }
                    firstCall.complete(method.getName());
                    return null;
                });
        var plan = new QueuePlan(
                Queue.quorum("q"),
                new IdentityHashMap<>(),
                null,
                false,
                10,
                1,
                1,
                "",
                false,
                Map.of(),
                StreamPosition.next(),
                null);
        List<Job> taken = new ArrayList<>();
        var feed = new Feed(null, channel, plan, taken::add, () -> {});
        var tooLarge = new AMQP.BasicProperties() {
            @Override
            public String getContentType() {
                throw new OutOfMemoryError("planted");
            }
        };

        feed.handleDelivery("", new Envelope(1, false, "", "q"), new AMQP.BasicProperties(), new byte[0]);
        feed.handleDelivery("", new Envelope(2, false, "", "q"), tooLarge, new byte[0]);

        assertThat(feed.endedBy()).contains("planted");
        assertThat(feed.acks.ack(taken.get(0))).isFalse();
        assertThat(firstCall.join()).isEqualTo("abort");
    }
}
