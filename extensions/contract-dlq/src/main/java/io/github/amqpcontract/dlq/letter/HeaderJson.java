package io.github.amqpcontract.dlq.letter;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Headers as plain JSON. AMQP has more types than JSON, so a second object names the type of each value that would
 * otherwise come back as another, by the value's JSON Pointer.
 */
final class HeaderJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private HeaderJson() {}

    static JsonNode write(@Nullable Object value, JsonPointer at, ObjectNode types) {
        if (value instanceof Map<?, ?> table) {
            Map<String, JsonNode> sorted = new TreeMap<>();
            table.forEach((name, entry) ->
                    sorted.put(String.valueOf(name), write(entry, at.appendProperty(String.valueOf(name)), types)));
            return NODES.objectNode().setAll(sorted);
        }
        if (value instanceof List<?> list) {
            ArrayNode array = NODES.arrayNode();
            list.forEach(entry -> array.add(write(entry, at.appendIndex(array.size()), types)));
            return array;
        }
        String type = typeOf(value);
        if (type != null) {
            types.put(at.toString(), type);
        }
        if (value instanceof byte[] bytes) {
            return NODES.textNode(Base64.getEncoder().encodeToString(bytes));
        }
        if (value instanceof Date time) {
            return NODES.textNode(time.toInstant().toString());
        }
        return value == null ? NODES.nullNode() : LetterJson.MAPPER.valueToTree(value);
    }

    private static @Nullable String typeOf(@Nullable Object value) {
        if (value instanceof Long number) {
            return number == number.intValue() ? "long" : null;
        }
        if (value instanceof Double number) {
            return Double.isFinite(number) ? null : "double";
        }
        if (value instanceof Short || value instanceof Byte || value instanceof Float) {
            return value.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        }
        if (value instanceof BigDecimal) {
            return "decimal";
        }
        return value instanceof byte[] ? "bytes" : value instanceof Date ? "timestamp" : null;
    }

    @SuppressWarnings("JavaUtilDate") // amqp-client's type for a timestamp
    static @Nullable Object read(JsonNode value, JsonPointer at, JsonNode types) {
        if (value.isObject()) {
            Map<String, @Nullable Object> table = new LinkedHashMap<>();
            value.properties()
                    .forEach(entry -> table.put(
                            entry.getKey(), read(entry.getValue(), at.appendProperty(entry.getKey()), types)));
            return table;
        }
        if (value.isArray()) {
            List<@Nullable Object> list = new ArrayList<>();
            value.forEach(entry -> list.add(read(entry, at.appendIndex(list.size()), types)));
            return list;
        }
        return switch (types.path(at.toString()).asText()) {
            case "bytes" -> Base64.getDecoder().decode(value.asText());
            case "timestamp" -> Date.from(Instant.parse(value.asText()));
            case "decimal" -> value.decimalValue();
            case "long" -> value.longValue();
            case "short" -> value.shortValue();
            case "byte" -> (byte) value.intValue();
            case "float" -> Float.valueOf(value.asText());
            case "double" -> Double.valueOf(value.asText());
            default -> plain(value);
        };
    }

    private static @Nullable Object plain(JsonNode value) {
        if (value.isIntegralNumber()) {
            return value.canConvertToInt() ? (Object) value.intValue() : value.numberValue();
        }
        if (value.isNumber()) {
            return value.doubleValue();
        }
        return value.isBoolean() ? (Object) value.booleanValue() : value.textValue();
    }
}
