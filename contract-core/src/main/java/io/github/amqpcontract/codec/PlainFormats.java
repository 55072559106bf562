package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.wire.Sendable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;

/** The formats of {@code Schema.bytes()} and {@code Schema.text()}. */
public final class PlainFormats {
    private static final String JSON_SCHEMA = "application/schema+json;version=draft-07";

    public static final Format<byte[]> BYTES = Format.of(
                    byte[].class,
                    "application/octet-stream",
                    (bytes, limits) -> bytes,
                    (message, limits) -> message.body())
            .describedAs(JSON_SCHEMA, string().put("format", "binary"));

    public static final Format<String> TEXT = Format.of(
                    String.class, "text/plain; charset=utf-8", PlainFormats::write, PlainFormats::read)
            .describedAs(JSON_SCHEMA, string());

    private PlainFormats() {}

    private static ObjectNode string() {
        return JsonNodeFactory.instance.objectNode().put("type", "string");
    }

    private static byte[] write(String text, Limits limits) throws InvalidPayloadException {
        String problem = Sendable.textProblem(text);
        if (problem != null) {
            throw new InvalidPayloadException("", "the payload " + problem);
        }
        // A reader drops one byte-order mark, so text that starts with that character needs another before it.
        return (text.startsWith("\uFEFF") ? "\uFEFF" + text : text).getBytes(UTF_8);
    }

    private static String read(Encoded message, Limits limits) throws IOException {
        StringWriter text = new StringWriter(message.bodySize());
        try (Reader body = MessageBodies.text(message, limits)) {
            body.transferTo(text);
        }
        return text.toString();
    }
}
