package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.wire.BodyCharset;
import io.github.amqpcontract.wire.BodyInflation;
import io.github.amqpcontract.wire.SharedBodies;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.Set;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;

/** A body's bytes: compression, size and charset. */
public final class MessageBodies {
    /** Some producers put the charset where the compression belongs. */
    private static final Set<String> PLAIN = Set.of("", "identity", "utf-8", "utf8");

    private MessageBodies() {}

    public static boolean isPlain(Encoded message) {
        return message.contentEncoding().isEmpty() || PLAIN.contains(BodyInflation.encoding(message));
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

    /** The message with its body inflated. */
    static Encoded inflated(Encoded message, Limits limits) throws InvalidPayloadException {
        return isPlain(message)
                ? message
                : SharedBodies.set(message.toBuilder(), inflate(message, limits.maxBodyBytes()))
                        .contentEncoding(null)
                        .build();
    }

    /** The text of the body, inflated and with no byte-order mark. */
    static Reader text(Encoded message, Limits limits) throws InvalidPayloadException {
        byte[] bytes = isPlain(message) ? SharedBodies.of(message) : inflate(message, limits.maxBodyBytes());
        Charset charset = charset(message);
        if (!charset.equals(UTF_8) && isMultibyteUtf8(bytes)) {
            throw new InvalidPayloadException(
                    "contentType", "names the charset " + charset + ", but the body reads as UTF-8");
        }
        return new BodyReader(ByteBuffer.wrap(bytes), charset);
    }

    private static boolean isMultibyteUtf8(byte[] bytes) {
        try (BodyReader text = new BodyReader(ByteBuffer.wrap(bytes), UTF_8)) {
            return text.skip(Long.MAX_VALUE) < bytes.length;
        } catch (IOException notUtf8) {
            return false;
        }
    }

    private static Charset charset(Encoded message) throws InvalidPayloadException {
        String name = BodyCharset.name(message).orElse(null);
        if (name == null) {
            return UTF_8;
        }
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new InvalidPayloadException("contentType", "names the unknown charset " + IssueText.quote(name));
        }
    }

    private static byte[] inflate(Encoded message, int limit) throws InvalidPayloadException {
        if (!BodyInflation.isCompressed(message)) {
            throw new InvalidPayloadException(
                    "contentEncoding",
                    IssueText.quote(message.contentEncoding().orElse("")) + " is unknown; use gzip, deflate or none");
        }
        Optional<byte[]> body;
        try {
            body = BodyInflation.inflate(message, limit);
        } catch (IOException e) {
            throw new InvalidPayloadException(
                    "", "the body is not valid " + BodyInflation.encoding(message) + ": " + IssueText.describe(e));
        }
        return body.orElseThrow(() -> new InvalidPayloadException(
                "body", "inflates to over the limit of " + limit + " bytes (Limits.maxBodyBytes)"));
    }
}
