package io.github.amqpcontract.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;

/** amqp-client and Jackson by hand, with a channel for each thread and no validation. */
public final class PlainClientPeer implements MessagingPeer {
    /** A socket write for each publish and an ack for each delivery. To retry, it rejects with requeue. */
    public static final PlainClientPeer USUAL = new PlainClientPeer("Plain", false, false);

    /** It flushes only when its buffer or window is full, and acks half a prefetch at a time, however long that takes. */
    public static final PlainClientPeer HAND_TUNED = new PlainClientPeer("Hand-tuned", true, false);

    /** To retry, it does as this library does: publishes a counted copy, and acks once that is confirmed. */
    public static final PlainClientPeer COPYING = new PlainClientPeer("Plain, copying", false, true);

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectWriter WRITER = JSON.writerFor(Order.class);
    private static final ObjectReader READER = JSON.readerFor(Order.class);

    private final String name;
    private final boolean tuned;
    private final boolean copying;

    private PlainClientPeer(String name, boolean tuned, boolean copying) {
        this.name = name;
        this.tuned = tuned;
        this.copying = copying;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Sender connect(BenchEnvironment bench, OrderWorkload workload, int threads, int window) throws Exception {
        ConnectionFactory factory = bench.connectionFactory();
        var sockets = new BatchingSocketFactory();
        if (tuned) {
            factory.setSocketFactory(sockets);
        }
        Connection connection = factory.newConnection();
        return new Sender() {
            @Override
            public void send(Iterator<Order> orders) throws Exception {
                publish(connection.createChannel(), workload, orders, new ConfirmWindow(window), sockets);
            }

            @Override
            public void close() throws IOException {
                connection.close();
            }
        };
    }

    private static void publish(
            Channel channel,
            OrderWorkload workload,
            Iterator<Order> orders,
            ConfirmWindow window,
            BatchingSocketFactory sockets)
            throws Exception {
        NavigableMap<Long, String> ids = new ConcurrentSkipListMap<>();
        channel.confirmSelect();
        channel.addReturnListener(returned -> window.fail(returned.getReplyText()));
        channel.addConfirmListener(
                (sequence, multiple) ->
                        window.leave(take(ids, sequence, multiple).size()),
                (sequence, multiple) -> {
                    window.fail("nacked");
                    window.leave(take(ids, sequence, multiple).size());
                });
        sockets.hold();
        while (orders.hasNext()) {
            byte[] body = WRITER.writeValueAsBytes(orders.next());
            String id = UUID.randomUUID().toString();
            if (!window.tryEnter()) {
                sockets.release();
                window.enter();
                sockets.hold();
            }
            ids.put(channel.getNextPublishSeqNo(), id);
            channel.basicPublish(workload.exchange(), workload.key(), true, properties(id), body);
        }
        sockets.release();
        window.awaitAll();
    }

    static AMQP.BasicProperties properties(String messageId) {
        return new AMQP.BasicProperties.Builder()
                .contentType("application/json")
                .deliveryMode(2)
                .messageId(messageId)
                .build();
    }

    static <V> List<V> take(NavigableMap<Long, V> unconfirmed, long sequence, boolean multiple) {
        Map<Long, V> range = unconfirmed.subMap(multiple ? 0 : sequence, true, sequence, true);
        List<V> taken = new ArrayList<>(range.values());
        range.clear();
        return taken;
    }

    @Override
    public AutoCloseable consume(BenchEnvironment bench, OrderWorkload workload, int prefetch, Predicate<Order> handler)
            throws Exception {
        Connection connection = bench.connectionFactory().newConnection();
        Map<String, Handling> consumers = new HashMap<>();
        for (Queue queue : BenchEnvironment.onBroker(workload.orders().queue())) {
            Channel channel = connection.createChannel();
            channel.basicQos(prefetch);
            var consumer = new Handling(channel, workload, tuned ? Math.max(1, prefetch / 2) : 1, handler);
            Map<String, Object> arguments = queue.isStream() ? Map.of("x-stream-offset", "first") : Map.of();
            consumers.put(channel.basicConsume(queue.name(), false, arguments, consumer), consumer);
        }
        return () -> {
            for (var consumer : consumers.entrySet()) {
                consumer.getValue().getChannel().basicCancel(consumer.getKey());
                consumer.getValue().cancelled.await();
            }
            connection.close();
        };
    }

    private final class Handling extends DefaultConsumer {
        final CountDownLatch cancelled = new CountDownLatch(1);

        private final OrderWorkload workload;
        private final int group;
        private final Predicate<Order> handler;
        private final NavigableMap<Long, Long> originals = new ConcurrentSkipListMap<>();
        private long lastTag;
        private int unacked;

        Handling(Channel channel, OrderWorkload workload, int group, Predicate<Order> handler) throws IOException {
            super(channel);
            this.workload = workload;
            this.group = group;
            this.handler = handler;
            if (copying) {
                channel.confirmSelect();
                channel.addConfirmListener(this::copied, (sequence, multiple) -> {
                    throw new IOException("The broker nacked a copy.");
                });
            }
        }

        @Override
        public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body)
                throws IOException {
            if (handler.test(READER.readValue(body))) {
                lastTag = envelope.getDeliveryTag();
                if (++unacked == group) {
                    ack();
                }
            } else if (copying) {
                originals.put(getChannel().getNextPublishSeqNo(), envelope.getDeliveryTag());
                var counted =
                        properties.builder().headers(Map.of("x-retry-count", 1)).build();
                getChannel().basicPublish("", workload.queue(), true, counted, body);
            } else {
                getChannel().basicReject(envelope.getDeliveryTag(), true);
            }
        }

        private void copied(long sequence, boolean multiple) throws IOException {
            for (long original : take(originals, sequence, multiple)) {
                getChannel().basicAck(original, false);
            }
        }

        private void ack() throws IOException {
            if (unacked > 0) {
                getChannel().basicAck(lastTag, unacked > 1);
                unacked = 0;
            }
        }

        @Override
        public void handleCancelOk(String tag) {
            try {
                ack();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                cancelled.countDown();
            }
        }
    }
}
