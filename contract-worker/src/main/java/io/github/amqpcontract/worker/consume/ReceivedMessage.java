package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.SharedBodies;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.handle.DecodedMessage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The shell's side of a delivery. The engine gives it to one thread at a time, but an abandoned handler's thread may
 * linger, so what changes is volatile.
 */
final class ReceivedMessage {
    /** Messages up to this size, once inflated, are bounded by the concurrency and need no working memory. */
    private static final int SMALL = 64 << 10;

    final ChannelConsumer channel;
    final StoredMessage stored;
    final long offset;
    final boolean redelivered;

    /** Of its body, once that is inflated. */
    final int size;

    /** Whether it is for a batch handler. */
    final boolean batched;

    /** What finding its key gave, if that is small enough to keep until its first attempt. */
    volatile @Nullable DecodedMessage decoded;

    volatile boolean awaitsReply;

    // Under the engine's lock.

    /** Epoch milliseconds, or 0. */
    long firstFailure;

    /** The budget in which it has its working memory. */
    @Nullable
    MemoryBudget room;

    boolean forgotten;
    private @Nullable String identity;

    private final Optional<String> id;

    /** Made on the reader's thread, whose cache has the id. */
    private final String printableId;

    private volatile @Nullable Encoded loaded;

    ReceivedMessage(
            ChannelConsumer channel,
            Encoded message,
            StoredMessage stored,
            long offset,
            boolean redelivered,
            int size,
            boolean batched) {
        this.channel = channel;
        this.stored = stored;
        this.id = message.messageId();
        this.printableId = Text.printable(id.orElse(""));
        this.offset = offset;
        this.redelivered = redelivered;
        this.size = size;
        this.batched = batched;
        this.identity = stored.inMemory() == null ? identify(message) : null;
    }

    static boolean isSmall(int size) {
        return size <= SMALL;
    }

    boolean isSmall() {
        return isSmall(size);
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

    /** Under the engine's lock. Crash notes store it. */
    String identity() {
        if (identity == null) {
            identity = identify(Objects.requireNonNull(stored.inMemory()));
        }
        return identity;
    }

    /** Ids can be missing or shared, so the body counts too. */
    private String identify(Encoded message) {
        return checksum((offset + " " + id.orElse("")).getBytes(StandardCharsets.UTF_8))
                + checksum(SharedBodies.of(message));
    }

    private static String checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    String printableId() {
        return printableId;
    }

    @Override
    public String toString() {
        return id.isPresent() ? "message " + printableId() : "a message with no id";
    }
}
