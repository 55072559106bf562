package io.github.amqpcontract.console.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import java.util.Base64;
import java.util.Map;
import java.util.Set;

/**
 * A message as someone typed it.
 *
 * @param body in its schema's {@link BodyForm}
 * @param headers a JSON object of the schema's typed headers, or blank
 */
public record MessageDraft(String body, String headers) {
    /** The original with this body, uncompressed, and with these typed headers in place of its own. Not yet validated. */
    public Result<Encoded, ValidationError> applyTo(Encoded original, Schema<?> schema, Set<String> headerNames) {
        Encoded.Builder message =
                original.toBuilder().contentType(BodyForm.contentType(schema)).contentEncoding(null);
        try {
            message.body(
                    BodyForm.of(schema) == BodyForm.BASE64
                            ? Base64.getDecoder().decode(body.replaceAll("\\s", ""))
                            : body.getBytes(UTF_8));
        } catch (IllegalArgumentException malformed) {
            return Result.err(ValidationError.of("", "the body is not Base64"));
        }
        JsonNode typed = parsedHeaders();
        if (!typed.isObject()) {
            return Result.err(ValidationError.of("headers", "must be a JSON object"));
        }
        headerNames.forEach(message::removeHeader);
        for (Map.Entry<String, JsonNode> header : typed.properties()) {
            if (!headerNames.contains(header.getKey())) {
                return Result.err(ValidationError.of("headers." + header.getKey(), "is not a header of this message"));
            }
            JsonNode value = header.getValue();
            if (!value.isNull()) {
                message.header(
                        header.getKey(),
                        value.isFloatingPointNumber()
                                ? (Object) value.doubleValue()
                                : ConsoleJson.MAPPER.convertValue(value, Object.class));
            }
        }
        return Result.ok(message.build());
    }

    <T> Result<T, ValidationError> decode(Schema<T> schema) {
        return applyTo(Encoded.builder("", "").build(), schema, schema.headerNames())
                .flatMap(schema::decode);
    }

    private JsonNode parsedHeaders() {
        try {
            return ConsoleJson.MAPPER.readTree(headers.isBlank() ? "{}" : headers);
        } catch (JsonProcessingException malformed) {
            return MissingNode.getInstance();
        }
    }
}
