package io.github.amqpcontract.dlq.letter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.BodyCharset;
import io.github.amqpcontract.wire.BodyInflation;
import io.github.amqpcontract.wire.SharedBodies;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * A message's body for a person: inflated, and Base64 unless it is text in the charset that its content type names. No
 * byte is ever replaced. A body that does not inflate is shown as it is, since that may be why it failed.
 *
 * @param cut whether this is only its start
 */
public record BodyView(String text, boolean base64, boolean cut, Charset charset) {
    public static final int MAX_BYTES = 256 << 10;

    public static BodyView of(Encoded message) {
        return of(message, isBinary(message));
    }

    /**
     * Of its first {@link #MAX_BYTES}.
     *
     * @param binary whether it is to be Base64 even if it happens to be text
     */
    public static BodyView of(Encoded message, boolean binary) {
        return of(message, binary, MAX_BYTES);
    }

    /** Of at most this many bytes. */
    public static BodyView of(Encoded message, boolean binary, int maxBytes) {
        byte[] start = start(message, maxBytes + 1);
        boolean cut = start.length > maxBytes;
        int length = Math.min(start.length, maxBytes);
        Charset charset = BodyCharset.of(message);
        CharBuffer text = CharBuffer.allocate(binary ? 0 : 2 * length);
        // The cut may fall inside a character.
        if (binary
                || charset.newDecoder()
                        .decode(ByteBuffer.wrap(start, 0, length), text, !cut)
                        .isError()) {
            return new BodyView(Base64.getEncoder().encodeToString(Arrays.copyOf(start, length)), true, cut, UTF_8);
        }
        String whole = text.flip().toString();
        return new BodyView(whole.startsWith("\ufeff") ? whole.substring(1) : whole, false, cut, charset);
    }

    /** Short protobuf bodies often happen to be valid UTF-8. */
    public static boolean isBinary(Encoded message) {
        return message.contentType().orElse("").contains("protobuf");
    }

    /** Indented, if it is JSON. */
    public List<BodyOutline.Line> lines() {
        return base64 ? List.of(new BodyOutline.Line(text, "")) : BodyOutline.of(text);
    }

    private static byte[] start(Encoded message, int maxBytes) {
        try (InputStream in = BodyInflation.open(message)) {
            return in.readNBytes(maxBytes);
        } catch (IOException broken) {
            return SharedBodies.of(message);
        }
    }
}
