package io.github.amqpcontract.codec;

import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects a body, and stops its writer at the limit. A small body comes in one write, and is copied once. For one thread. */
final class BodyBuffer extends OutputStream {
    private final int limit;
    private final List<byte[]> parts = new ArrayList<>(1);
    private int size;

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
        parts.add(Arrays.copyOfRange(more, offset, offset + length));
        size += length;
    }

    byte[] finish() {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        ByteBuffer whole = ByteBuffer.allocate(size);
        parts.forEach(whole::put);
        return whole.array();
    }
}
