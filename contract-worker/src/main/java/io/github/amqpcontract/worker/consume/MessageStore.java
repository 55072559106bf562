package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.SharedBodies;
import io.github.amqpcontract.worker.Worker;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one queue's deliveries while they wait, within a budget of bytes. RabbitMQ has no prefetch in bytes, and to stop
 * reading would hold up every other queue on the connection, until the broker drops it. So what does not fit goes to a
 * temporary file, and we stop reading only if that fails.
 */
final class MessageStore {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long FULL_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** Beside the shared budget, so that another queue's backlog does not send small messages to disk. */
    private static final int OWN_BYTES = 128 << 10;

    /** A message's properties, and the objects that keep track of it. */
    private static final int OVERHEAD = 512;

    /** Parsed headers take several times their size on the wire. */
    private static final int HEADER_GROWTH = 8;

    private final Queue queue;
    private final MemoryBudget own;
    private final MemoryBudget budget;
    private final OverflowFile file;
    private final Runnable blockChanged;
    private volatile @Nullable String blockedBy;
    private volatile boolean warned;

    MessageStore(Queue queue, MemoryBudget own, MemoryBudget budget, Path folder, Runnable blockChanged) {
        this.queue = queue;
        this.own = own;
        this.budget = budget;
        this.file = new OverflowFile(folder);
        this.blockChanged = blockChanged;
    }

    static MessageStore of(Queue queue, Runnable blockChanged) {
        return new MessageStore(
                queue,
                new MemoryBudget(OWN_BYTES),
                MemoryBudget.WAITING,
                Path.of(System.getProperty("java.io.tmpdir")),
                blockChanged);
    }

    /** Why the connection is not being read, if it is not. */
    @Nullable
    String blockedBy() {
        return blockedBy;
    }

    /**
     * Stores a message. If there is room neither in memory nor on disk, it waits for as long as the message is wanted.
     *
     * @param body the message's body, which saves making a copy
     * @param extra bytes that will be kept beside it while it waits in memory
     */
    StoredMessage store(Encoded message, byte[] body, long extra, BooleanSupplier wanted) throws IOException {
        long bytes = OVERHEAD + body.length + extra + (long) HEADER_GROWTH * Sendable.headerBytes(message.headers());
        if (own.tryReserve(bytes, false)) {
            return new InMemory(message, bytes, own);
        }
        if (budget.tryReserve(bytes, false)) {
            return new InMemory(message, bytes, budget);
        }
        try {
            return OnDisk.write(message, body, file);
        } catch (IOException noDisk) {
            awaitMemory(bytes, noDisk, wanted);
            return new InMemory(message, bytes, budget);
        }
    }

    private void awaitMemory(long bytes, IOException noDisk, BooleanSupplier wanted) throws IOException {
        String why = "its memory for waiting messages is full, and no temporary file can be written: " + noDisk;
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Reading from the broker will pause at times, for {}: {}. Set java.io.tmpdir, or lower the prefetch",
                    queue,
                    why);
        }
        Deadline patience = Deadline.in(Duration.ofSeconds(5));
        try {
            while (!budget.tryReserve(bytes, true)) {
                if (!wanted.getAsBoolean()) {
                    throw new IOException(why, noDisk);
                }
                if (blockedBy == null && patience.hasPassed()) {
                    blockedBy = why;
                    blockChanged.run();
                }
                LockSupport.parkNanos(FULL_POLL_NANOS);
            }
        } finally {
            if (blockedBy != null) {
                blockedBy = null;
                blockChanged.run();
            }
        }
    }

    private record InMemory(Encoded inMemory, long bytes, MemoryBudget budget) implements StoredMessage {
        @Override
        public Encoded load() {
            return inMemory;
        }

        @Override
        public void release() {
            budget.release(bytes);
        }
    }

    /** {@code properties} is the message with no headers and no body. */
    private record OnDisk(Encoded properties, OverflowFile.Extent headers, OverflowFile.Extent body)
            implements StoredMessage {
        static OnDisk write(Encoded message, byte[] body, OverflowFile file) throws IOException {
            Encoded.Builder properties = message.toBuilder().body(new byte[0]);
            message.headers().keySet().forEach(properties::removeHeader);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(message.headers());
            }
            OverflowFile.Extent headers = file.write(bytes.toByteArray());
            try {
                return new OnDisk(properties.build(), headers, file.write(body));
            } catch (IOException full) {
                headers.free();
                throw full;
            }
        }

        @Override
        @SuppressWarnings({"unchecked", "BanSerializableRead"}) // it reads what write() wrote, from a private file
        public Encoded load() throws IOException {
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(headers.read()))) {
                in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("java.base/*;!*"));
                return SharedBodies.set(properties.toBuilder(), body.read())
                        .headers((Map<String, @Nullable Object>) in.readObject())
                        .build();
            } catch (ClassNotFoundException impossible) {
                throw new IOException(impossible);
            }
        }

        @Override
        public @Nullable Encoded inMemory() {
            return null;
        }

        @Override
        public void release() {
            headers.free();
            body.free();
        }
    }
}
