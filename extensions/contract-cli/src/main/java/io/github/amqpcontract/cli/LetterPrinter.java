package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.wire.BodyInflation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** Prints letters as they come: as text, or as a JSON array with one on each line. */
final class LetterPrinter implements AutoCloseable {
    /** A deeper body is printed as text: inside our own object it could pass the depth that JSON tools allow. */
    private static final StreamReadConstraints SHALLOW =
            StreamReadConstraints.builder().maxNestingDepth(100).build();

    private static final ObjectMapper JSON = JsonMapper.builder(
                    JsonFactory.builder().streamReadConstraints(SHALLOW).build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final Terminal terminal;
    private final boolean json;
    private boolean first = true;

    LetterPrinter(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    void print(DeadLetter letter) {
        ObjectNode fields = JSON.createObjectNode()
                .put("id", letter.messageId().orElse(null))
                .put("queue", letter.queue().orElse(null))
                .put("kind", letter.kind())
                .put("reason", letter.reason())
                .put("attempts", letter.attempts())
                .put("time", letter.time().map(Instant::toString).orElse(null))
                .put("exchange", letter.exchange().orElse(null))
                .put("routingKey", letter.routingKey())
                .put("correlationId", letter.raw().correlationId().orElse(null))
                .put("contentType", letter.raw().contentType().orElse(null));
        fields.set("headers", JSON.valueToTree(letter.raw().headers()));
        Optional<byte[]> body = inflated(letter.raw());
        // Short protobuf bodies often happen to be valid UTF-8.
        Optional<String> text = body.filter(
                        unused -> !letter.raw().contentType().orElse("").contains("protobuf"))
                .flatMap(LetterPrinter::text);
        if (text.isEmpty()) {
            fields.put("bodyBase64", Base64.getEncoder().encodeToString(body.orElseGet(letter.raw()::body)));
        } else if (json) {
            parse(text.get())
                    .ifPresentOrElse(tree -> fields.set("body", tree), () -> fields.put("bodyText", text.get()));
        } else {
            fields.put("body", text.get());
        }
        if (json) {
            terminal.out().print(first ? "[" : ",");
            terminal.print(fields);
        } else {
            fields.properties().forEach(field -> printField(field.getKey(), field.getValue()));
            terminal.print("");
        }
        first = false;
    }

    private void printField(String name, JsonNode value) {
        if (!value.isNull()) {
            terminal.print(String.format("%-14s %s", name, value.isTextual() ? value.asText() : value));
        }
    }

    /**
     * Empty if the body is broken, or larger than a worker would inflate by default. No schema is asked, since breaking
     * its schema may be why the letter is dead.
     */
    private static Optional<byte[]> inflated(Encoded message) {
        try {
            return BodyInflation.inflate(message, Limits.defaults().maxBodyBytes());
        } catch (IOException broken) {
            return Optional.empty();
        }
    }

    private static Optional<String> text(byte[] body) {
        try {
            return Optional.of(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString().replaceFirst("^\ufeff", ""));
        } catch (CharacterCodingException notText) {
            return Optional.empty();
        }
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(JSON.readTree(text)).filter(node -> !node.isMissingNode());
        } catch (IOException | NumberFormatException notJson) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        if (json) {
            terminal.print(first ? "[]" : "]");
        }
    }
}
