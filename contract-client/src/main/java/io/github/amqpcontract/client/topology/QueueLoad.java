package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The ready messages and the consumers of some queues together. A queue that does not exist has none.
 *
 * @param isKnown false if a queue did not answer, so that there may be more
 */
public record QueueLoad(long ready, long consumers, boolean isKnown) {
    public static QueueLoad of(BrokerCalls calls, List<Queue> queues) throws IOException {
        long ready = 0;
        long consumers = 0;
        boolean known = true;
        for (Queue queue : queues) {
            List<AMQP.Queue.DeclareOk> answer = new ArrayList<>();
            boolean exists = calls.finds(
                    queue.name(),
                    channel -> QueueCounts.ask(channel, queue.name()).ifPresent(answer::add));
            known &= !exists || !answer.isEmpty();
            for (AMQP.Queue.DeclareOk counts : answer) {
                ready += counts.getMessageCount();
                consumers += counts.getConsumerCount();
            }
        }
        return new QueueLoad(ready, consumers, known);
    }

    /** Whether they seem to have no message, and no consumer that could be holding one. */
    public boolean seemsIdle() {
        return isKnown && ready == 0 && consumers == 0;
    }

    /**
     * Makes sure of that. The broker gives the same answer for a quorum queue that has just lost its leader, so each queue must
     * first show that it counts a consumer of ours. A message that this consumer gets is handed back.
     */
    public static boolean isIdle(BrokerCalls calls, Replacement replacement, List<Queue> queues) throws IOException {
        if (!of(calls, queues).seemsIdle()) {
            return false;
        }
        for (Queue queue : queues) {
            AtomicBoolean answers = new AtomicBoolean();
            if (calls.finds(queue.name(), channel -> answers.set(countsUs(channel, queue, replacement)))) {
                // That hands back what the consumer may have got.
                calls.close();
                if (!answers.get()) {
                    return false;
                }
            }
        }
        return of(calls, queues).seemsIdle();
    }

    private static boolean countsUs(Channel channel, Queue queue, Replacement replacement) throws IOException {
        AtomicBoolean delivered = new AtomicBoolean();
        var consumer = new DefaultConsumer(channel) {
            @Override
            public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
                delivered.set(true);
            }
        };
        // A quorum queue's deliveries can trail its cancel-ok.
        channel.setDefaultConsumer(consumer);
        channel.basicQos(1);
        String tag = channel.basicConsume(
                queue.name(),
                false,
                Map.of(Replacement.REPLACED_BY, replacement.queue().name()),
                consumer);
        AMQP.Queue.DeclareOk counts = channel.queueDeclarePassive(queue.name());
        channel.basicCancel(tag);
        return counts.getConsumerCount() > 0 && counts.getMessageCount() == 0 && !delivered.get();
    }
}
