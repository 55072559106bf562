package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.springframework.amqp.ImmediateRequeueAmqpException;
import org.springframework.amqp.core.BatchMessageListener;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitOperations;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.support.converter.JacksonJsonMessageConverter;

/**
 * Spring AMQP with its JSON converter and no validation. Each publishing thread keeps one channel, and listeners are
 * called directly, with no annotation and no application context in between.
 */
public final class SpringAmqpPeer implements MessagingPeer {
    /** The direct container, which saves a hand-over. It acks each delivery. */
    public static final SpringAmqpPeer DIRECT =
            new SpringAmqpPeer("Spring", prefetch -> new DirectMessageListenerContainer());

    /** The container that Spring Boot uses unless told otherwise. */
    public static final SpringAmqpPeer SIMPLE = new SpringAmqpPeer("Spring, simple", prefetch -> {
        var container = new SimpleMessageListenerContainer();
        container.setReceiveTimeout(5); // Stopping waits this long for a message; the default is a second.
        return container;
    });

    /** An ack for half a prefetch at a time. When traffic stops, finished deliveries stay unacked until a timer fires. */
    public static final SpringAmqpPeer GROUPING = new SpringAmqpPeer("Spring, grouped acks", prefetch -> {
        var container = new DirectMessageListenerContainer();
        container.setMessagesPerAck(Math.max(1, prefetch / 2));
        return container;
    });

    static final JacksonJsonMessageConverter JSON = new JacksonJsonMessageConverter(Order.class.getPackageName());

    static {
        JSON.setCreateMessageIds(true);
    }

    private final String name;
    private final IntFunction<AbstractMessageListenerContainer> containers;

    private SpringAmqpPeer(String name, IntFunction<AbstractMessageListenerContainer> containers) {
        this.name = name;
        this.containers = containers;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Sender connect(BenchEnvironment bench, OrderWorkload workload, int threads, int window) {
        var connections = new CachingConnectionFactory(bench.connectionFactory());
        connections.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.CORRELATED);
        connections.setPublisherReturns(true);
        connections.createConnection().close(); // Opens the shared connection, which outlives this handle.
        RabbitTemplate template = template(connections);
        return new Sender() {
            @Override
            public void send(Iterator<Order> orders) {
                template.invoke(channel -> publish(channel, workload, orders, new ConfirmWindow(window)));
            }

            @Override
            public void close() {
                connections.destroy();
            }
        };
    }

    private static boolean publish(
            RabbitOperations channel, OrderWorkload workload, Iterator<Order> orders, ConfirmWindow window) {
        try {
            for (int count = 0; orders.hasNext(); count++) {
                Order order = orders.next();
                var correlation = new CorrelationData(Integer.toString(count));
                var unused = correlation.getFuture().thenAccept(confirm -> {
                    if (!confirm.ack() || correlation.getReturned() != null) {
                        window.fail("nacked or returned");
                    }
                    window.leave(1);
                });
                window.enter();
                channel.convertAndSend(workload.exchange(), workload.key(), order, correlation);
            }
            window.awaitAll();
            return true;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public AutoCloseable consume(
            BenchEnvironment bench, OrderWorkload workload, int prefetch, Predicate<Order> handler) {
        return listen(bench, workload.queue(), prefetch, message -> {
            if (!handler.test(order(message))) {
                throw new ImmediateRequeueAmqpException("not yet");
            }
        });
    }

    AutoCloseable listen(BenchEnvironment bench, String queue, int prefetch, MessageListener listener) {
        var connections = new CachingConnectionFactory(bench.connectionFactory());
        AbstractMessageListenerContainer container = containers.apply(prefetch);
        container.setConnectionFactory(connections);
        container.setQueueNames(queue);
        container.setPrefetchCount(prefetch);
        container.setMessageListener(listener);
        container.afterPropertiesSet();
        container.start();
        return () -> {
            container.destroy();
            connections.destroy();
        };
    }

    /** With the prefetch that our batches have by default. */
    public static AutoCloseable listenInBatches(
            BenchEnvironment bench, OrderWorkload workload, int size, Duration wait, Consumer<List<Order>> handler) {
        var batching = new SpringAmqpPeer("Spring, batches", prefetch -> {
            var container = new SimpleMessageListenerContainer();
            container.setConsumerBatchEnabled(true);
            container.setBatchSize(size);
            container.setBatchReceiveTimeout(wait.toMillis());
            container.setReceiveTimeout(5);
            return container;
        });
        BatchMessageListener listener = messages ->
                handler.accept(messages.stream().map(SpringAmqpPeer::order).toList());
        return batching.listen(bench, workload.queue(), 2 * size, listener);
    }

    private static Order order(Message message) {
        message.getMessageProperties().setInferredArgumentType(Order.class);
        return (Order) JSON.fromMessage(message);
    }

    static RabbitTemplate template(CachingConnectionFactory connections) {
        var template = new RabbitTemplate(connections);
        template.setMessageConverter(JSON);
        template.setMandatory(true);
        return template;
    }
}
