package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.wire.Sendable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;

/** A body's bytes: compression, size and charset. */
public final class Bodies {
    /** Some producers put the charset where the compression belongs. */
    private static final Set<String> PLAIN = Set.of("", "identity", "utf-8", "utf8");

    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*[\"']?([^\\s;\"']+)");

    private Bodies() {}

    public static boolean isPlain(Encoded message) {
        return PLAIN.contains(encoding(message));
    }

    public static byte[] compress(byte[] body, boolean gzip) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = gzip ? new GZIPOutputStream(bytes) : new DeflaterOutputStream(bytes)) {
            out.write(body);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** The body inflated and decoded, positioned after a byte-order mark. */
    static CharBuffer text(Encoded message, Limits limits) throws Refusal {
        int limit = limits.maxBodyBytes();
        if (message.bodySize() > limit) {
            throw new Refusal("body", Sendable.overLimit(message.bodySize(), limit, "maxBodyBytes"));
        }
        ByteBuffer bytes = ByteBuffer.wrap(isPlain(message) ? message.body() : inflate(message, limit));
        Charset charset = charset(message.contentType().orElse(""));
        CharBuffer text;
        try {
            text = charset.newDecoder().decode(bytes);
        } catch (CharacterCodingException e) {
            throw new Refusal("", "the body is not valid " + charset + " at byte " + bytes.position());
        }
        if (!charset.equals(UTF_8) && isMultibyteUtf8(bytes.array())) {
            throw new Refusal("contentType", "names the charset " + charset + ", but the body reads as UTF-8");
        }
        return text.hasRemaining() && text.get(0) == '\uFEFF' ? text.position(1) : text;
    }

    private static boolean isMultibyteUtf8(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).remaining() < bytes.length;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    private static Charset charset(String contentType) throws Refusal {
        if (contentType.indexOf(';') < 0) {
            return UTF_8;
        }
        Matcher named = CHARSET.matcher(contentType);
        try {
            return named.find() ? Charset.forName(named.group(1)) : UTF_8;
        } catch (IllegalArgumentException e) {
            throw new Refusal("contentType", "names the unknown charset " + JsonIssues.quote(named.group(1)));
        }
    }

    private static String encoding(Encoded message) {
        return message.contentEncoding().orElse("").strip().toLowerCase(Locale.ROOT);
    }

    private static byte[] inflate(Encoded message, int limit) throws Refusal {
        String encoding = encoding(message);
        boolean gzip = encoding.equals("gzip");
        if (!gzip && !encoding.equals("deflate")) {
            throw new Refusal(
                    "contentEncoding",
                    JsonIssues.quote(message.contentEncoding().orElse("")) + " is unknown; use gzip, deflate or none");
        }
        InputStream packed = new ByteArrayInputStream(message.body());
        byte[] body;
        try (InputStream in = gzip ? new GZIPInputStream(packed) : new InflaterInputStream(packed)) {
            body = in.readNBytes(limit + 1);
        } catch (IOException e) {
            throw new Refusal("", "the body is not valid " + encoding + ": " + JsonIssues.describe(e));
        }
        if (body.length > limit) {
            throw new Refusal("body", "inflates to over the limit of " + limit + " bytes (Limits.maxBodyBytes)");
        }
        return body;
    }

    /** Collects a body, and stops its writer at the limit. */
    static final class Bounded extends OutputStream {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final int limit;

        Bounded(int limit) {
            this.limit = limit;
        }

        @Override
        public void write(int b) throws Refusal {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] more, int offset, int length) throws Refusal {
            if (length > limit - bytes.size()) {
                throw new Refusal("body", "is over the limit of " + limit + " bytes (Limits.maxBodyBytes)");
            }
            bytes.write(more, offset, length);
        }

        byte[] bytes() {
            return bytes.toByteArray();
        }
    }
}
