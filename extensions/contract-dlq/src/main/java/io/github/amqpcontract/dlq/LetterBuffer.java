package io.github.amqpcontract.dlq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private long bytesInMemory;
    private int awaited;
    private long lastArrival;
    private boolean closed;

    // Not a FileChannel, which an interrupt would close.
    private @Nullable RandomAccessFile file;
    private @Nullable Path path;
    private long fileEnd;

    LetterBuffer(long budget) {
        this.budget = budget;
    }

    synchronized void add(Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        if (closed) {
            return;
        }
        if (bytesInMemory + body.length > budget && written(body)) {
            letters.add(new Held(envelope, properties, null, fileEnd, body.length));
            fileEnd += body.length;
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
            body = new byte[held.size];
            file().seek(held.position);
            file().readFully(body);
        } else {
            bytesInMemory -= held.size;
        }
        letters.remove();
        if (letters.isEmpty()) {
            fileEnd = 0;
        }
        return new GetResponse(held.envelope, held.properties, body, 0);
    }

    /** False if there is no room on disk, or no temporary folder. The body then has to stay in memory. */
    private boolean written(byte[] body) {
        try {
            file().seek(fileEnd);
            file().write(body);
            return true;
        } catch (IOException noDisk) {
            return false;
        }
    }

    private RandomAccessFile file() throws IOException {
        if (file == null) {
            path = Files.createTempFile("amqp-contract-", ".letters");
            file = new RandomAccessFile(path.toFile(), "rw");
            // Where an open file can be deleted, not even a kill leaves it behind.
            if (path.toFile().delete()) {
                path = null;
            }
        }
        return file;
    }

    @Override
    public synchronized void close() {
        closed = true;
        letters.clear();
        try {
            if (file != null) {
                file.close();
            }
            if (path != null) {
                Files.deleteIfExists(path);
            }
        } catch (IOException ignored) {
            // It is in the temporary folder, and only its owner can read it.
        }
    }
}
