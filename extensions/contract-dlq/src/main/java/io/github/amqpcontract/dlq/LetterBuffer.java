package io.github.amqpcontract.dlq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.dlq.letter.TemporaryFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The letters of a batch, between the connection's thread and the pass. All its state is guarded by its monitor.
 *
 * <p>RabbitMQ has no prefetch in bytes, so a batch that was sized for small letters may turn out to hold huge ones, and
 * the connection's thread must not wait. Bodies past the budget therefore go to a temporary file. The broker still has
 * every letter, so nothing depends on that file.
 */
final class LetterBuffer implements AutoCloseable {
    /** With no body, it is in the file at that position. */
    @SuppressWarnings("ArrayRecordComponent") // never compared, and not to be copied
    private record Held(
            Envelope envelope, AMQP.BasicProperties properties, byte @Nullable [] body, long position, int size) {}

    private final long budget;
    private final Deque<Held> letters = new ArrayDeque<>();
    private final TemporaryFile file = new TemporaryFile();
    private long bytesInMemory;
    private int awaited;
    private long lastArrival;
    private boolean closed;

    LetterBuffer(long budget) {
        this.budget = budget;
    }

    synchronized void add(Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        if (closed) {
            return;
        }
        long position = bytesInMemory + body.length > budget ? write(body) : -1;
        if (position >= 0) {
            letters.add(new Held(envelope, properties, null, position, body.length));
        } else {
            letters.add(new Held(envelope, properties, body, 0, body.length));
            bytesInMemory += body.length;
        }
        lastArrival = System.nanoTime();
        if (letters.size() == awaited) {
            notifyAll();
        }
    }

    /** Waits until it holds this many, or none has come for that long. An interrupt is left for the caller to find. */
    synchronized void await(int count, Duration silence) {
        boolean interrupted = false;
        awaited = count;
        lastArrival = System.nanoTime();
        long left = silence.toNanos();
        while (letters.size() < count && left > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException later) {
                interrupted = true;
            }
            left = lastArrival + silence.toNanos() - System.nanoTime();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized boolean isEmpty() {
        return letters.isEmpty();
    }

    synchronized long bytesInMemory() {
        return bytesInMemory;
    }

    synchronized GetResponse remove() throws IOException {
        Held held = letters.element();
        byte[] body = held.body;
        if (body == null) {
            body = file.read(held.position, held.size);
        } else {
            bytesInMemory -= held.size;
        }
        letters.remove();
        if (letters.isEmpty()) {
            file.clear();
        }
        return new GetResponse(held.envelope, held.properties, body, 0);
    }

    /** Negative if there is no room on disk, or no temporary folder. The body then has to stay in memory. */
    private long write(byte[] body) {
        try {
            return file.append(body);
        } catch (IOException noDisk) {
            return -1;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        letters.clear();
        file.close();
    }
}
