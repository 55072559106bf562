package io.github.amqpcontract.worker.stream;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.handle.Thrown;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a stream's reader goes on after a reconnect or a restart. The monitor is held while the user's checkpoint runs, so
 * that a new subscription starts after the last offset has been saved.
 */
public final class StreamCursor {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long UNKNOWN = -1;

    /** How long a reader that starts at the end looks for that end in a stream that the broker counts as empty. */
    private static final Duration PATIENCE = Duration.ofMillis(200);

    /** After a reconnect, the new node's replica may be this far behind the one that the reader has left. */
    private static final Duration REPLICA_LAG = Duration.ofSeconds(1);

    private final Queue stream;
    private final Object start;
    private final @Nullable OffsetCheckpoint checkpoint;

    /** The offset of the first message that is not finished. */
    private final AtomicLong next = new AtomicLong(UNKNOWN);

    private volatile boolean mayBeReplaced;
    private boolean saveFailing;

    /** What the checkpoint held when the stream turned out to be a new one. It says nothing about that stream. */
    private OptionalLong ofReplacedStream = OptionalLong.empty();

    /** {@code start} is a value of {@code x-stream-offset}. */
    public StreamCursor(Queue stream, Object start, @Nullable OffsetCheckpoint checkpoint) {
        this.stream = stream;
        this.start = start;
        this.checkpoint = checkpoint;
    }

    /** The {@code x-stream-offset} for a new subscription. */
    public synchronized Object resume(OpenConnection connection) throws IOException {
        OptionalLong loaded = load();
        if (loaded.isPresent()
                && !loaded.equals(ofReplacedStream)
                && next.getAndAccumulate(loaded.getAsLong() + 1, Math::max) == UNKNOWN) {
            // It may have happened while no worker ran.
            suspectReplacement();
        }
        // In a new stream the broker would skip every message up to our offset, and say nothing.
        if (next.get() > 0 && isReplaced(connection)) {
            LOG.warn("{} ends before offset {}, so it has been replaced. Reading it from its start", stream, next);
            ofReplacedStream = loaded;
            next.set(0);
        }
        mayBeReplaced = false;
        if (next.get() != UNKNOWN) {
            return next.get();
        }
        return start.equals(StreamProbe.NEXT) ? pinEnd(connection) : start;
    }

    private boolean isReplaced(OpenConnection connection) throws IOException {
        try (StreamProbe probe = StreamProbe.open(connection, stream, "first")) {
            long end = probe.end();
            long oldest = probe.position();
            if (oldest > next.get()) {
                LOG.warn(
                        "Retention has removed offsets {} to {} of {} before they were read", next, oldest - 1, stream);
            }
            if (end >= next.get() || (end > 0 && !mayBeReplaced && probe.growsTo(next.get(), REPLICA_LAG))) {
                return false;
            }
            if (end < oldest + probe.countAtStart()) {
                throw new IOException("This node's replica of " + stream + " is behind its leader");
            }
            return true;
        }
    }

    /**
     * Should the link fail before the first message, asking for "next" again would skip what came meanwhile. If the stream
     * shows no message, the reader would then go on at its start, which can repeat messages but loses none.
     */
    private Object pinEnd(OpenConnection connection) throws IOException {
        try (StreamProbe probe = StreamProbe.open(connection, stream, StreamProbe.NEXT)) {
            next.set(probe.showsMessages(PATIENCE) ? probe.end() : 0);
        }
        return next.get() == 0 ? start : next.get();
    }

    /** The stream may have been deleted, as when the broker cancels the subscription, and a new one counts from 0. */
    public void suspectReplacement() {
        mayBeReplaced = true;
    }

    /** Never blocks. */
    public void delivered(long offset) {
        next.compareAndSet(UNKNOWN, offset);
    }

    /**
     * Gives whether the cursor has moved past the message. It does not if {@code isStale}, which says whether the message came
     * from a subscription that a later one may have overtaken.
     */
    public synchronized boolean moveAfter(long offset, BooleanSupplier isStale) {
        if (isStale.getAsBoolean()) {
            return false;
        }
        next.set(offset + 1);
        save(offset);
        return true;
    }

    private void save(long offset) {
        if (checkpoint == null) {
            return;
        }
        try {
            checkpoint.save().save(offset);
            saveFailing = false;
        } catch (Throwable thrown) {
            if (!saveFailing) {
                LOG.warn(
                        "Cannot save offset {} of {}; reading on: {}",
                        offset,
                        stream,
                        Text.printable(Thrown.describe(thrown)));
            }
            saveFailing = true;
        }
    }

    private OptionalLong load() throws IOException {
        try {
            return checkpoint == null
                    ? OptionalLong.empty()
                    : Objects.requireNonNull(checkpoint.load().call());
        } catch (Throwable thrown) {
            throw new IOException("Cannot load the checkpoint of " + stream + ": " + Thrown.describe(thrown));
        }
    }
}
