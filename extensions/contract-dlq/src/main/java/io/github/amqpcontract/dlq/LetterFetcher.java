package io.github.amqpcontract.dlq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes letters from a queue, and never more than were asked for: one that is handed back counts against its delivery
 * limit.
 *
 * <p>Each {@code basic.get} is a round trip, and on a quorum queue a write to disk, so a long queue is read in batches. A
 * batch is a consumer whose prefetch is the batch's size, cancelled before any of its letters is acked. That would delete
 * an auto-delete queue, so one that may be such is read one letter at a time.
 *
 * <p>For one thread. The connection's thread touches only the {@link LetterBuffer}.
 */
final class LetterFetcher implements AutoCloseable {
    /** These come one at a time, so that a pass holds few letters until it has seen its copies confirmed. */
    static final int FIRST_LETTERS = 64;

    static final int BATCH = 500;

    private static final int BATCH_BYTES = 4 << 20;
    private static final Duration SILENCE = Duration.ofSeconds(1);
    private static final Duration LAST_ACKS = Duration.ofSeconds(5);

    private final Channel channel;
    private final String queue;
    private final LetterBuffer buffer = new LetterBuffer(2 * BATCH_BYTES);
    private final DefaultConsumer consumer;
    private boolean batches;

    /** Starts again at each of the first letters that has been handed back before. */
    private long taken;

    private int batchSize = FIRST_LETTERS;

    /** The largest body since the last batch was sized. */
    private int largest = 1;

    LetterFetcher(Channel channel, String queue) {
        this.channel = channel;
        this.queue = queue;
        this.consumer = new DefaultConsumer(channel) {
            @Override
            public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
                buffer.add(envelope, properties, body);
            }
        };
    }

    /** Whether the next letter is here already. */
    boolean holdsLetters() {
        return !buffer.isEmpty();
    }

    boolean isPastFirstLetters() {
        return taken > FIRST_LETTERS;
    }

    /**
     * The next letter, or null if the queue has run out.
     *
     * @param wanted how many the caller still wants, this one included
     */
    @Nullable
    GetResponse next(long wanted) throws IOException {
        if (taken == FIRST_LETTERS && wanted > 1) {
            batches = QueueProbes.outlivesItsConsumers(channel.getConnection(), queue);
        }
        if (batches && buffer.isEmpty()) {
            fetchBatch(wanted);
        }
        GetResponse letter = buffer.isEmpty() ? channel.basicGet(queue, false) : buffer.remove();
        if (letter != null) {
            taken = taken < FIRST_LETTERS && wasHandedBack(letter) ? 0 : taken + 1;
            largest = Math.max(largest, letter.getBody().length);
        }
        return letter;
    }

    /**
     * Such a letter may be at its delivery limit, where a kill would lose it, so few are held at once. A quorum queue that
     * has a limit keeps them all at its head.
     */
    static boolean wasHandedBack(GetResponse letter) {
        Map<String, Object> headers = letter.getProps().getHeaders();
        return letter.getEnvelope().isRedeliver() && headers != null && headers.containsKey(Names.DELIVERY_COUNT);
    }

    /** A letter that has been fetched and not yet taken. */
    GetResponse nextHeld() throws IOException {
        return buffer.remove();
    }

    private void fetchBatch(long wanted) throws IOException {
        batchSize = Math.max(1, Math.min(Math.min(2 * batchSize, BATCH), BATCH_BYTES / largest));
        largest = 1;
        int size = (int) Math.min(batchSize, wanted);
        if (size > 1) {
            // A letter may still be on its way when its consumer is cancelled.
            channel.setDefaultConsumer(consumer);
            channel.basicQos(size);
            String tag = channel.basicConsume(queue, false, consumer);
            buffer.await(size, SILENCE);
            channel.basicCancel(tag);
        }
    }

    /**
     * Waits until the queue has the last acks, which have no answer and could be cut off by closing the channel. A quorum
     * queue counts a cancelled consumer until its last letter is settled, and the next pass would be refused for it.
     *
     * @throws IOException if the queue does not answer, so that letters which were acked may still be in it
     */
    void awaitSettled() throws IOException {
        long deadline = System.nanoTime() + LAST_ACKS.toNanos();
        while (QueueCounts.await(channel, queue).getConsumerCount() > 0
                && batches
                && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }

    @Override
    public void close() {
        buffer.close();
    }
}
