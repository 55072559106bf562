package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.wire.BrokerTimeouts;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * Counts a queue's messages and consumers. A quorum queue that misses {@link BrokerTimeouts#QUORUM_COUNT} is reported as
 * empty, and only the time that it took tells that answer from a true one.
 */
public final class QueueCounts {
    private static final Duration LONGEST = Duration.ofSeconds(5);

    private QueueCounts() {}

    /** Asks until the queue itself answers. It may reset the prefetch of the channel's next consumer. */
    public static AMQP.Queue.DeclareOk await(Channel channel, String queue) throws IOException {
        long deadline = System.nanoTime() + LONGEST.toNanos();
        do {
            Optional<AMQP.Queue.DeclareOk> counts = ask(channel, queue);
            if (counts.isPresent()) {
                return counts.get();
            }
        } while (System.nanoTime() - deadline < 0);
        throw new IOException("Queue \"" + queue + "\" did not say how many letters it holds within "
                + LONGEST.toSeconds() + " s. The broker may be overloaded. Try again.");
    }

    /** As {@link #await}, but asks once. Empty if the answer may not be the queue's own. */
    public static Optional<AMQP.Queue.DeclareOk> ask(Channel channel, String queue) throws IOException {
        long askedAt = System.nanoTime();
        AMQP.Queue.DeclareOk counts = channel.queueDeclarePassive(queue);
        long took = System.nanoTime() - askedAt;
        boolean doubtful = counts.getMessageCount() == 0
                && counts.getConsumerCount() == 0
                && took >= BrokerTimeouts.QUORUM_COUNT.toNanos()
                // A distant broker is slow to answer anything.
                && took - roundTripNanos(channel) >= BrokerTimeouts.QUORUM_COUNT.toNanos() / 2;
        return doubtful ? Optional.empty() : Optional.of(counts);
    }

    /** The quickest of a few, so that one slow moment does not pass for distance. */
    private static long roundTripNanos(Channel channel) throws IOException {
        long quickest = Long.MAX_VALUE;
        for (int trip = 0; trip < 3; trip++) {
            long sentAt = System.nanoTime();
            channel.basicQos(0);
            quickest = Math.min(quickest, System.nanoTime() - sentAt);
        }
        return quickest;
    }
}
