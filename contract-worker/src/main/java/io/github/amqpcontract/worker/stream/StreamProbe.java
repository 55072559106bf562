package io.github.amqpcontract.worker.stream;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.PassiveDeclare;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds offsets in a stream. AMQP has no call for that, so it subscribes and looks. The broker sends a stream's last chunk
 * in one go: once its first message is here, the answer to any further call comes after the rest.
 *
 * @param patience how long to wait for a message from a stream that the broker counts as empty; that count lags by seconds
 */
public record StreamProbe(OpenConnection connection, Queue stream, Duration patience) {
    /** The value of {@code x-stream-offset} for the stream's present end. */
    public static final String NEXT = "next";

    private static final Duration LONGEST = Duration.ofSeconds(10);

    public static long offset(Map<String, ? extends @Nullable Object> headers) {
        return headers.get(Names.STREAM_OFFSET) instanceof Number offset ? offset.longValue() : 0;
    }

    /** The offset that the next message will get. */
    long end() throws IOException {
        return find(NEXT);
    }

    /** The offset at which a subscription from this {@code x-stream-offset} would begin, or the end if that comes first. */
    public long find(Object position) throws IOException {
        Channel channel = connection.openChannel();
        try {
            Optional<AMQP.Queue.DeclareOk> counts = PassiveDeclare.counts(channel, stream.name());
            channel = counts.isPresent() ? channel : connection.openChannel();
            boolean hasMessages = counts.isPresent() && counts.get().getMessageCount() > 0;
            OffsetRange atPosition = new OffsetRange(channel);
            if (!position.equals(NEXT)) {
                atPosition.subscribe(stream, 1, position);
            }
            OffsetRange atEnd = new OffsetRange(channel);
            String tag = atEnd.subscribe(stream, ConsumePolicy.MAX_PREFETCH, "last");
            atEnd.await(Deadline.in(hasMessages ? LONGEST : patience));
            channel.basicCancel(tag);
            if (hasMessages && atEnd.end() == 0) {
                throw new IOException("The broker sent nothing from " + stream);
            }
            return Math.min(atPosition.first(), atEnd.end());
        } finally {
            OpenConnection.discard(channel);
        }
    }

    private static final class OffsetRange extends DefaultConsumer {
        private long first = Long.MAX_VALUE;
        private long end;

        OffsetRange(Channel channel) {
            super(channel);
        }

        @CanIgnoreReturnValue
        String subscribe(Queue stream, int prefetch, Object from) throws IOException {
            getChannel().basicQos(prefetch);
            return getChannel().basicConsume(stream.name(), false, Map.of(Names.STREAM_OFFSET, from), this);
        }

        @Override
        public synchronized void handleDelivery(
                String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
            long offset = offset(properties.getHeaders());
            first = Math.min(first, offset);
            end = offset + 1;
            notifyAll();
        }

        synchronized void await(Deadline deadline) {
            deadline.await(this, () -> end > 0);
        }

        synchronized long first() {
            return first;
        }

        synchronized long end() {
            return end;
        }
    }
}
