package io.github.amqpcontract.migrate.steps;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * Replaces a queue's messages by copies, in order. A message is acked only once its copy is confirmed, so a kill may repeat some
 * and loses none. It takes no more than it was asked for, since one that goes back counts against its delivery limit.
 */
record MessageMover(MigrationSession session, Replacement replacement) {
    private static final int BATCH = 200;
    private static final int BATCH_BYTES = 4 << 20;

    /** Moves the messages that are ready now, unless the queue has a consumer, and says how many. */
    long move(Queue queue, UnaryOperator<Encoded> copy) throws IOException, InterruptedException {
        QueueLoad load = QueueLoad.of(session.calls, List.of(queue));
        if (load.ready() == 0 || load.consumers() > 0) {
            return 0;
        }
        Channel channel = session.connection.createChannel();
        try {
            return move(channel, queue, load.ready(), copy);
        } finally {
            OpenConnection.close(channel);
        }
    }

    private long move(Channel channel, Queue queue, long total, UnaryOperator<Encoded> copy)
            throws IOException, InterruptedException {
        BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();
        // It outlasts each consumer, because a quorum queue's deliveries can trail a cancel.
        channel.setDefaultConsumer(new DefaultConsumer(channel) {
            @Override
            public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
                arrived.add(new Delivery(envelope, properties, body));
            }
        });
        long moved = 0;
        int size = 1;
        while (moved < total) {
            List<Delivery> batch = fetch(channel, queue, (int) Math.min(size, total - moved), arrived);
            if (batch.isEmpty()) {
                break;
            }
            session.publish(batch.stream().map(MessageMover::encoded).map(copy).toList());
            channel.basicAck(batch.get(batch.size() - 1).getEnvelope().getDeliveryTag(), true);
            moved += batch.size();
            int largest =
                    batch.stream().mapToInt(each -> each.getBody().length).max().orElse(0);
            size = Math.max(1, Math.min(Math.min(2 * size, BATCH), BATCH_BYTES / Math.max(1, largest)));
        }
        // The queue answers only after it has the last ack, which closing the channel could overtake.
        channel.queueDeclarePassive(queue.name());
        return moved;
    }

    /** A consumer whose prefetch is the batch's size. A queue with a single active consumer allows no {@code basic.get}. */
    private List<Delivery> fetch(Channel channel, Queue queue, int size, BlockingQueue<Delivery> arrived)
            throws IOException, InterruptedException {
        channel.basicQos(size);
        String tag = channel.basicConsume(
                queue.name(),
                false,
                Map.of(Replacement.REPLACED_BY, replacement.queue().name()),
                channel.getDefaultConsumer());
        List<Delivery> batch = new ArrayList<>();
        while (batch.size() < size) {
            Delivery next = arrived.poll(1, TimeUnit.SECONDS);
            if (next == null) {
                break;
            }
            batch.add(next);
        }
        channel.basicCancel(tag);
        return batch;
    }

    private static Encoded encoded(Delivery delivery) {
        Envelope envelope = delivery.getEnvelope();
        return MessageConversion.received(
                envelope.getExchange(), envelope.getRoutingKey(), delivery.getProperties(), delivery.getBody());
    }
}
