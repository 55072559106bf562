package io.github.amqpcontract.codec;

import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A body that is inflated, and whose charset is known. It can be read as text any number of times. */
final class BodyText {
    private final byte[] bytes;
    private final Charset charset;

    BodyText(byte[] bytes, Charset charset) {
        this.bytes = bytes;
        this.charset = charset;
    }

    /** The bytes themselves, which must not be changed. Null if the charset is another. */
    byte @Nullable [] utf8() {
        return charset.equals(StandardCharsets.UTF_8) ? bytes : null;
    }

    int size() {
        return bytes.length;
    }

    /** Its text, with no byte-order mark. */
    Reader reader() {
        return new BodyReader(ByteBuffer.wrap(bytes), charset);
    }
}
