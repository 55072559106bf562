package io.github.amqpcontract.worker.stream;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.PassiveDeclare;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One look at a stream's offsets, on a channel of its own. AMQP has no call for that, so it subscribes and sees what comes.
 * An empty stream sends nothing, but neither does one that is held up, so only the broker's count shows that it is empty.
 * For one thread.
 */
public final class StreamProbe implements AutoCloseable {
    /** The value of {@code x-stream-offset} for the stream's present end. */
    public static final String NEXT = "next";

    /** The broker refreshes a stream's count every 5 s. A count that is asked for this late covers the probe's start. */
    private static final Duration COUNT_LAG = Duration.ofSeconds(7);

    private static final Duration LONGEST = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int WHOLE_CHUNK = 65_535;

    private final Queue stream;
    private final Channel channel;
    private final boolean mayCount;
    private final long countAtStart;
    private final OffsetRange atPosition;
    private final OffsetRange afterEnd;
    private final OffsetRange lastChunk;
    private final Deadline countIsFresh;
    private final Deadline givingUp;

    private StreamProbe(Queue stream, Channel channel, OptionalLong count, Object position) throws IOException {
        this.stream = stream;
        this.channel = channel;
        this.mayCount = count.isPresent();
        this.countAtStart = count.orElse(0);
        this.afterEnd = subscribe(1, NEXT);
        this.atPosition = position.equals(NEXT) ? afterEnd : subscribe(1, position);
        this.lastChunk = subscribe(WHOLE_CHUNK, "last");
        this.countIsFresh = Deadline.in(COUNT_LAG);
        this.givingUp = Deadline.in(LONGEST);
    }

    /** {@code position} is the value of {@code x-stream-offset} that {@link #position()} is to find. */
    public static StreamProbe open(OpenConnection connection, Queue stream, Object position) throws IOException {
        Channel channel = connection.openChannel();
        try {
            OptionalLong count = PassiveDeclare.counts(channel, stream.name()).stream()
                    .mapToLong(counts -> Integer.toUnsignedLong(counts.getMessageCount()))
                    .findFirst();
            channel = count.isPresent() ? channel : connection.openChannel();
            return new StreamProbe(stream, channel, count, position);
        } catch (IOException | RuntimeException failure) {
            OpenConnection.discard(channel);
            throw failure;
        }
    }

    public static long offset(Map<String, ? extends @Nullable Object> headers) {
        return headers.get(Names.STREAM_OFFSET) instanceof Number offset ? offset.longValue() : 0;
    }

    private OffsetRange subscribe(int prefetch, Object from) throws IOException {
        OffsetRange range = new OffsetRange(channel);
        channel.basicQos(prefetch);
        channel.basicConsume(stream.name(), false, Map.of(Names.STREAM_OFFSET, from), range);
        return range;
    }

    /** The offset at which a subscription from the position would begin, or the end if that comes first. */
    public long position() throws IOException {
        long end = end();
        return Math.min(atPosition.first(), end);
    }

    /** The offset that the next message was to get when the probe began. It throws if the broker does not show that. */
    long end() throws IOException {
        while (!lastChunk.reaches(1, Deadline.in(POLL))) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Interrupted while looking for the end of " + stream);
            }
            if (mayCount && countIsFresh.hasPassed() && isCountedEmpty()) {
                return 0;
            }
            if (givingUp.hasPassed() || !channel.isOpen()) {
                throw new IOException(
                        "The broker sent nothing from " + stream + ", so its end is not known"
                                + (mayCount
                                        ? ""
                                        : ". It may be empty, which only a user with its configure permission can see"),
                        channel.getCloseReason());
            }
        }
        // The broker sends what it has for all three consumers in one go, so the answer to any call comes after that.
        channel.basicQos(1);
        return Math.min(afterEnd.first(), lastChunk.end());
    }

    /** Whether the stream has sent a message within this time, or the broker counts one. */
    boolean showsMessages(Duration patience) {
        return countAtStart > 0 || lastChunk.reaches(1, Deadline.in(patience));
    }

    /** Whether the stream comes to have this end, or a later one, within this time. */
    boolean growsTo(long end, Duration patience) {
        return lastChunk.reaches(end, Deadline.in(patience));
    }

    /** The messages that the stream's leader had, some seconds before the probe began. */
    long countAtStart() {
        return countAtStart;
    }

    private boolean isCountedEmpty() throws IOException {
        return channel.queueDeclarePassive(stream.name()).getMessageCount() == 0;
    }

    @Override
    public void close() {
        OpenConnection.discard(channel);
    }

    /** Its callbacks come on the connection's reader thread. */
    private static final class OffsetRange extends DefaultConsumer {
        private long first = Long.MAX_VALUE;
        private long end;

        OffsetRange(Channel channel) {
            super(channel);
        }

        @Override
        public synchronized void handleDelivery(
                String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
            long offset = offset(properties.getHeaders());
            first = Math.min(first, offset);
            end = offset + 1;
            notifyAll();
        }

        synchronized boolean reaches(long wanted, Deadline deadline) {
            return deadline.await(this, () -> end >= wanted);
        }

        synchronized long first() {
            return first;
        }

        synchronized long end() {
            return end;
        }
    }
}
