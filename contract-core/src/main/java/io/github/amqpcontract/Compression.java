package io.github.amqpcontract;

import io.github.amqpcontract.codec.MessageBodies;
import io.github.amqpcontract.wire.SharedBodies;

/** How a body is compressed for sending. A receiver inflates any of them without being told. Immutable. */
public final class Compression {
    /** The body is sent as it is. */
    public static final Compression NONE = new Compression("none");

    /** RFC 1952, sent with the content encoding {@code gzip}. */
    public static final Compression GZIP = new Compression("gzip");

    /** RFC 1950 (zlib), sent with the content encoding {@code deflate}. */
    public static final Compression DEFLATE = new Compression("deflate");

    private final String name;

    private Compression(String name) {
        this.name = name;
    }

    /** {@code none}, {@code gzip} or {@code deflate}. */
    public String name() {
        return name;
    }

    /** Compresses a plain message; one that is compressed already stays as it is. */
    public Encoded apply(Encoded message) {
        if (equals(NONE) || !MessageBodies.isPlain(message)) {
            return message;
        }
        byte[] body = MessageBodies.compress(SharedBodies.of(message), equals(GZIP));
        return SharedBodies.set(message.toBuilder(), body).contentEncoding(name).build();
    }

    @Override
    public String toString() {
        return name;
    }
}
