package io.github.amqpcontract.codec;

import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/**
 * A body's text, decoded as the parser asks for it, so that a large body is never in memory as characters too. Unlike
 * an {@code InputStreamReader} it allocates no buffer, and says where a bad byte is. For one thread.
 */
final class BodyReader extends Reader {
    private final ByteBuffer bytes;
    private final CharsetDecoder decoder;

    BodyReader(ByteBuffer bytes, Charset charset) {
        this.bytes = bytes;
        this.decoder = charset.newDecoder();
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws InvalidPayloadException {
        if (!bytes.hasRemaining()) {
            return -1;
        }
        boolean first = bytes.position() == 0;
        CharBuffer text = CharBuffer.wrap(buffer, offset, length);
        if (decoder.decode(bytes, text, true).isError()) {
            throw InvalidPayloadException.ofWholeBody(
                    "the body is not valid " + decoder.charset() + " at byte " + bytes.position());
        }
        int count = text.position() - offset;
        if (first && count > 0 && buffer[offset] == '\uFEFF') {
            System.arraycopy(buffer, offset + 1, buffer, offset, --count);
        }
        return count == 0 && !bytes.hasRemaining() ? -1 : count;
    }

    @Override
    public void close() {}
}
