package io.github.amqpcontract.jdbc.outbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Encoded;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message's properties and headers as JSON. Text, booleans, voids and lists stand as they are; any other header value
 * is an object of one field, which names its AMQP type. Every later release has to read what this one writes.
 */
final class StoredEnvelope {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private StoredEnvelope() {}

    /** The message must have passed {@link Encoded#check}. */
    static String write(Encoded message) {
        ObjectNode json = NODES.objectNode()
                .put("format", FORMAT)
                .put("persistent", message.isPersistent())
                .put("mandatory", message.isMandatory());
        message.correlationId().ifPresent(value -> json.put("correlationId", value));
        message.replyTo().ifPresent(value -> json.put("replyTo", value));
        message.contentType().ifPresent(value -> json.put("contentType", value));
        message.contentEncoding().ifPresent(value -> json.put("contentEncoding", value));
        message.type().ifPresent(value -> json.put("type", value));
        message.appId().ifPresent(value -> json.put("appId", value));
        message.userId().ifPresent(value -> json.put("userId", value));
        message.timestamp().ifPresent(value -> json.put("timestamp", value.toString()));
        message.priority().ifPresent(value -> json.put("priority", value));
        message.expiration().ifPresent(value -> json.put("expiration", value.toString()));
        json.set("headers", writeTable(message.headers()));
        return json.toString();
    }

    /** Fills the builder, or throws an {@link IllegalArgumentException} or another unchecked one. */
    static Encoded read(String envelope, Encoded.Builder message) {
        JsonNode json = parse(envelope);
        if (json.path("format").asInt() != FORMAT) {
            throw new IllegalArgumentException("it has format " + json.path("format")
                    + ", and this release reads format " + FORMAT + "; upgrade the dispatcher");
        }
        return message.persistent(json.required("persistent").booleanValue())
                .mandatory(json.required("mandatory").booleanValue())
                .correlationId(json.path("correlationId").textValue())
                .replyTo(json.path("replyTo").textValue())
                .contentType(json.path("contentType").textValue())
                .contentEncoding(json.path("contentEncoding").textValue())
                .type(json.path("type").textValue())
                .appId(json.path("appId").textValue())
                .userId(json.path("userId").textValue())
                .timestamp(
                        json.has("timestamp")
                                ? Instant.parse(json.get("timestamp").asText())
                                : null)
                .priority(json.has("priority") ? json.get("priority").intValue() : null)
                .expiration(
                        json.has("expiration")
                                ? Duration.parse(json.get("expiration").asText())
                                : null)
                .headers(readTable(json.required("headers")))
                .build();
    }

    private static JsonNode parse(String envelope) {
        try {
            return JSON.readTree(envelope);
        } catch (JsonProcessingException damaged) {
            throw new IllegalArgumentException("it is not JSON: " + damaged.getOriginalMessage());
        }
    }

    private static ObjectNode writeTable(Map<?, ?> table) {
        ObjectNode json = NODES.objectNode();
        table.forEach((name, value) -> json.set((String) name, writeValue(value)));
        return json;
    }

    @SuppressWarnings("JavaUtilDate") // it is AMQP's timestamp
    private static JsonNode writeValue(@Nullable Object value) {
        if (value == null) {
            return NODES.nullNode();
        }
        if (value instanceof String text) {
            return NODES.textNode(text);
        }
        if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        }
        if (value instanceof Map<?, ?> table) {
            return NODES.objectNode().set("table", writeTable(table));
        }
        if (value instanceof Object[] array) {
            return writeValue(Arrays.asList(array));
        }
        if (value instanceof List<?> list) {
            ArrayNode items = NODES.arrayNode();
            list.forEach(item -> items.add(writeValue(item)));
            return items;
        }
        if (value instanceof byte[] bytes) {
            return NODES.objectNode().put("bytes", Base64.getEncoder().encodeToString(bytes));
        }
        if (value instanceof Date date) {
            return NODES.objectNode()
                    .put("time", Instant.ofEpochMilli(date.getTime()).toString());
        }
        // What is left is a number. As text, it keeps its scale and every digit.
        String type = value instanceof BigDecimal
                ? "decimal"
                : value.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        return NODES.objectNode().put(type, value.toString());
    }

    private static Map<String, @Nullable Object> readTable(JsonNode json) {
        Map<String, @Nullable Object> table = new LinkedHashMap<>();
        json.properties().forEach(entry -> table.put(entry.getKey(), readValue(entry.getValue())));
        return table;
    }

    private static @Nullable Object readValue(JsonNode json) {
        if (json.isNull() || json.isTextual()) {
            return json.textValue();
        }
        if (json.isBoolean()) {
            return json.booleanValue();
        }
        if (json.isArray()) {
            List<@Nullable Object> items = new ArrayList<>();
            json.forEach(item -> items.add(readValue(item)));
            return items;
        }
        String type = json.size() == 1 ? json.fieldNames().next() : "";
        String text = json.path(type).asText();
        return switch (type) {
            case "table" -> readTable(json.path(type));
            case "bytes" -> Base64.getDecoder().decode(text);
            case "time" -> Date.from(Instant.parse(text));
            case "byte" -> Byte.valueOf(text);
            case "short" -> Short.valueOf(text);
            case "integer" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "decimal" -> new BigDecimal(text);
            default -> throw new IllegalArgumentException("a header has the unknown type \"" + type + "\"");
        };
    }
}
