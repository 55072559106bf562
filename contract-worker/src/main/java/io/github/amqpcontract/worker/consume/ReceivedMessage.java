package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.SharedBodies;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.handle.DecodedMessage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The shell's side of a delivery. The engine gives it to one thread at a time, but an abandoned handler's thread may
 * linger, so what changes is volatile.
 */
final class ReceivedMessage {
    /** Messages up to this size, once inflated, are bounded by the concurrency and need no working memory. */
    static final int SMALL = 64 << 10;

    final ChannelConsumer channel;
    final StoredMessage stored;
    final long offset;
    final boolean redelivered;
    final boolean small;

    /** What finding its key gave, if that is small enough to keep until its first attempt. */
    volatile @Nullable DecodedMessage decoded;

    volatile boolean awaitsReply;

    /** Epoch milliseconds, or 0. Under the engine's lock. */
    long firstFailure;

    private final Optional<String> id;
    private volatile @Nullable Encoded loaded;

    ReceivedMessage(
            ChannelConsumer channel,
            StoredMessage stored,
            Optional<String> id,
            long offset,
            boolean redelivered,
            boolean small) {
        this.channel = channel;
        this.stored = stored;
        this.id = id;
        this.offset = offset;
        this.redelivered = redelivered;
        this.small = small;
    }

    /** The whole message, which stays in memory until {@link #unload}. */
    Encoded load() throws IOException {
        Encoded message = loaded();
        if (message == null) {
            message = stored.load();
            loaded = message;
        }
        return message;
    }

    /** Null if it is on disk. Never blocks. */
    @Nullable
    Encoded loaded() {
        Encoded message = stored.inMemory();
        return message != null ? message : loaded;
    }

    void unload() {
        loaded = null;
    }

    /** Ids can be missing or shared, so the body counts too, unless it is on disk. */
    Object identity() {
        Encoded message = stored.inMemory();
        return List.of(id, offset, message == null ? 0 : Arrays.hashCode(SharedBodies.of(message)));
    }

    String printableId() {
        return Text.printable(id.orElse(""));
    }

    @Override
    public String toString() {
        return id.isPresent() ? "message " + printableId() : "a message with no id";
    }
}
