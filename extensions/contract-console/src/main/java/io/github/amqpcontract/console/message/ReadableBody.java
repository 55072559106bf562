package io.github.amqpcontract.console.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/**
 * A message's body for a person: inflated, and Base64 unless it is text.
 *
 * @param cut whether this is only its start
 */
public record ReadableBody(String text, boolean base64, boolean cut) {
    public static final int MAX_BYTES = 256 << 10;

    public static ReadableBody of(Encoded message) {
        // Short protobuf bodies often happen to be valid UTF-8.
        return of(message, message.contentType().orElse("").contains("protobuf"));
    }

    public static ReadableBody of(Encoded message, boolean binary) {
        byte[] start = start(message);
        boolean cut = start.length > MAX_BYTES;
        int length = Math.min(start.length, MAX_BYTES);
        CharBuffer text = CharBuffer.allocate(length);
        // The cut may fall inside a character.
        if (binary
                || UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(start, 0, length), text, !cut)
                        .isError()) {
            return new ReadableBody(
                    Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(Arrays.copyOf(start, length)),
                    true,
                    cut);
        }
        return new ReadableBody(text.flip().toString(), false, cut);
    }

    /** A body that does not inflate is shown as it is, since that may be why it failed. */
    private static byte[] start(Encoded message) {
        String encoding = message.contentEncoding().orElse("").strip().toLowerCase(Locale.ROOT);
        if (!encoding.startsWith("gzip") && !encoding.startsWith("deflate")) {
            return message.body();
        }
        InputStream raw = new ByteArrayInputStream(message.body());
        try (InputStream in = encoding.startsWith("gzip") ? new GZIPInputStream(raw) : new InflaterInputStream(raw)) {
            return in.readNBytes(MAX_BYTES + 1);
        } catch (IOException broken) {
            return message.body();
        }
    }
}
