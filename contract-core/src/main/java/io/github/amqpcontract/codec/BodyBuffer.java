package io.github.amqpcontract.codec;

import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects a body, and stops its writer at the limit. A small body comes in one write, and is copied once. A larger one
 * is gathered in an array that the thread keeps for its next. For one thread.
 */
final class BodyBuffer extends OutputStream {
    private static final int MAX_KEPT_BYTES = 128 << 10;
    private static final byte[] EMPTY = {};

    /** Null while it is in use, since a serializer may encode another message. */
    private static final ThreadLocal<byte @Nullable []> KEPT = new ThreadLocal<>();

    /** Jackson's buffer holds 8,000 bytes, so it seldom writes more after a first write that is shorter than this. */
    private static final int LIKELY_WHOLE = 4_000;

    private final int limit;
    private byte[] bytes = EMPTY;
    private int size;
    private boolean gathering;

    BodyBuffer(int limit) {
        this.limit = limit;
    }

    @Override
    public void write(int b) throws InvalidPayloadException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] more, int offset, int length) throws InvalidPayloadException {
        if (length > limit - size) {
            throw new InvalidPayloadException("body", "is over the limit of " + limit + " bytes (Limits.maxBodyBytes)");
        }
        if (size == 0 && length < LIKELY_WHOLE && !gathering) {
            bytes = Arrays.copyOfRange(more, offset, offset + length);
        } else {
            makeRoom(size + length);
            System.arraycopy(more, offset, bytes, size, length);
        }
        size += length;
    }

    private void makeRoom(int needed) {
        byte[] kept = gathering ? null : KEPT.get();
        gathering = true;
        if (kept != null && kept.length >= needed) {
            KEPT.set(null);
            System.arraycopy(bytes, 0, kept, 0, size);
            bytes = kept;
        } else if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.min(limit, Integer.highestOneBit(needed) * 2));
        }
    }

    /** The body. Nothing may be written after this. */
    byte[] finish() {
        if (!gathering) {
            return bytes;
        }
        if (bytes.length <= MAX_KEPT_BYTES) {
            KEPT.set(bytes);
        }
        return Arrays.copyOf(bytes, size);
    }
}
