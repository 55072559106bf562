package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.curiousoddman.rgxgen.RgxGen;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up a message that meets what a schema states. It cannot know what a constraint of the user's own wants. */
final class SchemaExample {
    /** Below this, only what is required. */
    private static final int FULL_DEPTH = 4;

    private static final int MAX_VALUES = 2_000;
    private static final int MAX_DEPTH = 32;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final SchemaDocument document;
    private int values;

    private SchemaExample(SchemaDocument document) {
        this.document = document;
    }

    static MessageDraft of(SchemaDocument document, BodyForm form) {
        SchemaExample example = new SchemaExample(document);
        String body = switch (form) {
            case JSON -> example.json(document.payload());
            case TEXT -> "example";
            case BASE64 -> "";
        };
        return new MessageDraft(body, document.headers().isMissingNode() ? "" : example.json(document.headers()));
    }

    private String json(JsonNode schema) {
        return JsonOutline.indented(value("example", schema, 0).toString());
    }

    private JsonNode value(String name, JsonNode declared, int depth) {
        JsonNode schema = document.resolve(declared);
        if (depth > MAX_DEPTH || values++ > MAX_VALUES) {
            return NODES.nullNode();
        }
        if (schema.has("const") || schema.has("enum")) {
            return schema.has("const")
                    ? schema.path("const")
                    : schema.path("enum").path(0);
        }
        JsonNode cases = SchemaDocument.cases(schema);
        if (!cases.isEmpty()) {
            // Deep in a recursive type, each case has its turn, so that one that ends it is found.
            return value(name, cases.path(depth < FULL_DEPTH ? 0 : depth % cases.size()), depth);
        }
        String constraints = schema.path("x-constraints").toString();
        return switch (schema.path("type").asText()) {
            case "array" -> list(name, schema, depth);
            case "boolean" -> NODES.booleanNode(!constraints.contains("AssertFalse"));
            case "integer", "number" -> NODES.numberNode(number(schema));
            case "string" -> NODES.textNode(text(name, schema, constraints));
            default ->
                schema.path("format").asText().equals("timestamp")
                        ? NODES.numberNode(time(constraints).toEpochSecond())
                        : object(name, schema, depth);
        };
    }

    private JsonNode object(String name, JsonNode schema, int depth) {
        ObjectNode object = NODES.objectNode();
        for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
            if (depth < FULL_DEPTH || SchemaDocument.requires(schema, field.getKey())) {
                object.set(field.getKey(), value(field.getKey(), field.getValue(), depth + 1));
            }
        }
        for (int n = 0; n < Math.min(schema.path("minProperties").asInt(), MAX_VALUES); n++) {
            JsonNode names = schema.path("propertyNames");
            String key = names.path("enum").path(n).asText(names.has("format") ? text("key", names, "") : "key" + n);
            object.set(key, value(name, schema.path("additionalProperties"), depth + 1));
        }
        return object;
    }

    private JsonNode list(String name, JsonNode schema, int depth) {
        ArrayNode list = NODES.arrayNode();
        if (schema.path("items").isArray()) {
            schema.path("items").forEach(item -> list.add(value(name, item, depth + 1)));
            return list;
        }
        int size = Math.max(schema.path("minItems").asInt(), depth < FULL_DEPTH ? 1 : 0);
        while (list.size() < Math.min(size, schema.path("maxItems").asInt(MAX_VALUES)) && values < MAX_VALUES) {
            list.add(value(name, schema.path("items"), depth + 1));
        }
        return list;
    }

    /** 1 if it may be, or else the nearest whole number, or else the middle of a narrow range. */
    private static BigDecimal number(JsonNode schema) {
        BigDecimal low = bound(schema, "minimum", "exclusiveMinimum");
        BigDecimal high = bound(schema, "maximum", "exclusiveMaximum");
        List<BigDecimal> candidates = new ArrayList<>(List.of(BigDecimal.ONE));
        if (low != null) {
            candidates.addAll(List.of(
                    low.setScale(0, RoundingMode.CEILING),
                    low.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE)));
        }
        if (high != null) {
            candidates.addAll(List.of(
                    high.setScale(0, RoundingMode.FLOOR),
                    high.setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE)));
        }
        if (low != null && high != null) {
            candidates.add(low.add(high).multiply(new BigDecimal("0.5")));
        }
        return candidates.stream()
                .filter(each -> low == null || each.compareTo(low) >= (schema.has("exclusiveMinimum") ? 1 : 0))
                .filter(each -> high == null || high.compareTo(each) >= (schema.has("exclusiveMaximum") ? 1 : 0))
                .findFirst()
                .orElse(BigDecimal.ONE);
    }

    private static @Nullable BigDecimal bound(JsonNode schema, String inclusive, String exclusive) {
        JsonNode bound = schema.has(exclusive) ? schema.path(exclusive) : schema.path(inclusive);
        return bound.isNumber() ? bound.decimalValue() : null;
    }

    private static String text(String name, JsonNode schema, String constraints) {
        String format = schema.path("format").asText();
        ZonedDateTime time = time(constraints);
        if (format.startsWith("pattern ")) {
            return datePattern(format.substring("pattern ".length()), time);
        }
        return switch (format) {
            case "date-time" -> time.toInstant().toString();
            case "date" -> time.toLocalDate().toString();
            case "local-date-time" -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
            case "local-time" -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            case "offset-time" -> DateTimeFormatter.ISO_OFFSET_TIME.format(time);
            case "year-month" -> datePattern("uuuu-MM", time);
            case "year" -> datePattern("uuuu", time);
            case "iso-duration" -> "PT1M";
            case "period" -> "P1D";
            case "zone-id", "zone-offset" -> "Z";
            case "uuid" -> UUID.randomUUID().toString();
            case "iri-reference", "url" -> "https://example.com/";
            case "currency" -> "EUR";
            case "locale" -> "en";
            case "char" -> "a";
            case "byte", "binary" -> "AQID";
            case "decimal", "integer", "int8", "int16", "int32", "int64" -> "1";
            default -> plainText(name, schema, constraints);
        };
    }

    private static String plainText(String name, JsonNode schema, String constraints) {
        int min = Math.min(schema.path("minLength").asInt(), ReadableBody.MAX_BYTES);
        int max = schema.path("maxLength").asInt(Integer.MAX_VALUE);
        String pattern = schema.path("pattern").asText();
        if (pattern.startsWith("^")) {
            return matching(pattern, min, max).orElse(name);
        }
        if (constraints.contains("Email")) {
            return "someone@example.com";
        }
        if (constraints.contains("URL") || constraints.contains("UUID")) {
            return constraints.contains("URL")
                    ? "https://example.com/"
                    : UUID.randomUUID().toString();
        }
        // An id that repeats would be dropped by an inbox.
        String text = name.equals("id") || name.endsWith("Id")
                ? "test-" + UUID.randomUUID().toString().substring(0, 8)
                : "example";
        return (text + "x".repeat(Math.max(0, min - text.length())))
                .substring(0, Math.min(Math.max(min, text.length()), max));
    }

    private static Optional<String> matching(String pattern, int min, int max) {
        try {
            RgxGen generator = RgxGen.parse(pattern);
            Random random = new Random(1);
            return Stream.generate(() -> generator.generate(random))
                    .limit(300)
                    .filter(text -> !text.isBlank() && text.length() >= min && text.length() <= max)
                    .min(Comparator.comparingInt(text -> Math.abs(text.length() - 8)));
        } catch (RuntimeException unsupported) {
            return Optional.empty();
        }
    }

    private static String datePattern(String pattern, ZonedDateTime time) {
        try {
            return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time);
        } catch (IllegalArgumentException unsupported) {
            return pattern;
        }
    }

    private static ZonedDateTime time(String constraints) {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
        return now.plusDays(constraints.contains("Future") ? 2 : constraints.contains("Past") ? -2 : 0);
    }
}
