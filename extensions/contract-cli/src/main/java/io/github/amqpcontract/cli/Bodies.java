package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Decodes a dead letter's body for reading. No schema is asked, since breaking its schema may be why it is dead. */
final class Bodies {
    private static final int MAX_INFLATED = 16 << 20;

    private Bodies() {}

    /** Empty unless it is UTF-8 once inflated, and no larger than a worker would inflate by default. */
    static Optional<String> text(Encoded message) {
        try (InputStream in = inflated(message)) {
            byte[] bytes = in.readNBytes(MAX_INFLATED);
            return in.read() >= 0
                    ? Optional.empty()
                    : Optional.of(UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString()
                            .replaceFirst("^\ufeff", ""));
        } catch (IOException notText) {
            return Optional.empty();
        }
    }

    private static InputStream inflated(Encoded message) throws IOException {
        InputStream raw = new ByteArrayInputStream(message.body());
        return switch (message.contentEncoding().orElse("").strip().toLowerCase(Locale.ROOT)) {
            case "gzip" -> new GZIPInputStream(raw);
            case "deflate" -> new InflaterInputStream(raw);
            default -> raw;
        };
    }
}
