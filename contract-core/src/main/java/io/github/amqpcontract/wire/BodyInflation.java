package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Undoes the compression that a message's content encoding names. */
public final class BodyInflation {
    private static final int BUFFER_BYTES = 8 << 10;

    /** Spring AMQP's compressing post-processors keep the body's charset behind their own name. */
    private static final Pattern WITH_CHARSET = Pattern.compile("(gzip|deflate)[:,] ?utf-8");

    private BodyInflation() {}

    /** The content encoding, in lower case and with no spaces around it. */
    public static String encoding(Encoded message) {
        String given = message.contentEncoding().orElse("").strip().toLowerCase(Locale.ROOT);
        Matcher withCharset = given.length() > "identity".length() ? WITH_CHARSET.matcher(given) : null;
        return withCharset != null && withCharset.matches() ? withCharset.group(1) : given;
    }

    /** Whether the content encoding is {@code gzip} or {@code deflate}. */
    public static boolean isCompressed(Encoded message) {
        String encoding = encoding(message);
        return encoding.equals("gzip") || encoding.equals("deflate");
    }

    /**
     * The body, inflated if it is compressed. Empty if it is then longer than the limit.
     *
     * @throws IOException if it is not valid in its encoding
     */
    public static Optional<byte[]> inflate(Encoded message, int limit) throws IOException {
        try (InputStream in = open(message)) {
            byte[] body = in.readNBytes(limit);
            return in.read() < 0 ? Optional.of(body) : Optional.empty();
        }
    }

    /** The body's size once inflated, up to the limit, without keeping it. For a broken body, its size up to the break. */
    public static int inflatedSize(Encoded message, int limit) {
        if (!isCompressed(message)) {
            return Math.min(message.bodySize(), limit);
        }
        int size = 0;
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = open(message)) {
            for (int read = 0; read >= 0 && size < limit; read = in.read(buffer)) {
                size += Math.min(read, limit - size);
            }
            return size;
        } catch (IOException broken) {
            return size;
        }
    }

    /** The body, inflated as it is read. */
    public static InputStream open(Encoded message) throws IOException {
        InputStream raw = new ByteArrayInputStream(SharedBodies.of(message));
        return switch (encoding(message)) {
            case "gzip" -> new GZIPInputStream(raw);
            case "deflate" -> new InflaterInputStream(raw);
            default -> raw;
        };
    }
}
