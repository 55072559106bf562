package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.curiousoddman.rgxgen.RgxGen;
import io.github.amqpcontract.dlq.letter.BodyOutline;
import io.github.amqpcontract.dlq.letter.BodyView;
import java.math.BigDecimal;
import java.math.MathContext;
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
        return new MessageDraft(body, document.headers().isMissingNode() ? "" : example.json(document.headers()), "");
    }

    private String json(JsonNode schema) {
        return BodyOutline.indented(value("example", schema, 0, 0).toString());
    }

    /** Values with different numbers differ if the schema lets them, so that a set or a map keeps them all. */
    private JsonNode value(String name, JsonNode declared, int depth, int number) {
        JsonNode schema = document.resolve(declared);
        if (depth > MAX_DEPTH || values++ > MAX_VALUES) {
            return NODES.nullNode();
        }
        if (schema.has("const") || schema.has("enum")) {
            return schema.has("const")
                    ? schema.path("const")
                    : schema.path("enum")
                            .path(number % Math.max(1, schema.path("enum").size()));
        }
        JsonNode cases = SchemaDocument.cases(schema);
        if (!cases.isEmpty()) {
            // Deep in a recursive type, each case has its turn, so that one that ends it is found.
            return value(name, cases.path((number + (depth < FULL_DEPTH ? 0 : depth)) % cases.size()), depth, number);
        }
        String constraints = schema.path("x-constraints").toString();
        return switch (schema.path("type").asText()) {
            case "array" -> list(name, schema, depth, number);
            case "boolean" ->
                NODES.booleanNode(constraints.contains("AssertTrue")
                        || (number % 2 == 0 && !constraints.contains("AssertFalse")));
            case "integer", "number" -> NODES.numberNode(number(schema, number));
            case "string" -> NODES.textNode(text(name, schema, constraints, number));
            default ->
                schema.path("format").asText().equals("timestamp")
                        ? NODES.numberNode(time(constraints, number).toEpochSecond())
                        : object(name, schema, depth, number);
        };
    }

    private JsonNode object(String name, JsonNode schema, int depth, int number) {
        ObjectNode object = NODES.objectNode();
        for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
            if (depth < FULL_DEPTH || SchemaDocument.requires(schema, field.getKey())) {
                object.set(field.getKey(), value(field.getKey(), field.getValue(), depth + 1, number));
            }
        }
        for (int n = 0; n < Math.min(schema.path("minProperties").asInt(), MAX_VALUES); n++) {
            JsonNode names = schema.path("propertyNames");
            String key = names.path("enum").path(n).asText(names.has("format") ? text("key", names, "", n) : "key" + n);
            object.set(key, value(name, schema.path("additionalProperties"), depth + 1, number));
        }
        return object;
    }

    private JsonNode list(String name, JsonNode schema, int depth, int number) {
        ArrayNode list = NODES.arrayNode();
        if (schema.path("items").isArray()) {
            schema.path("items").forEach(item -> list.add(value(name, item, depth + 1, number)));
            return list;
        }
        int size = Math.max(schema.path("minItems").asInt(), depth < FULL_DEPTH ? 1 : 0);
        while (list.size() < Math.min(size, schema.path("maxItems").asInt(MAX_VALUES)) && values < MAX_VALUES) {
            list.add(value(name, schema.path("items"), depth + 1, number + list.size()));
        }
        return list;
    }

    /** Whole numbers from 1 or from the nearest bound on, and then fractions of a narrow range. */
    private static BigDecimal number(JsonNode schema, int number) {
        BigDecimal low = bound(schema, "minimum", "exclusiveMinimum");
        BigDecimal high = bound(schema, "maximum", "exclusiveMaximum");
        List<BigDecimal> candidates = new ArrayList<>();
        addSteps(candidates, BigDecimal.ONE, 1, number);
        if (low != null) {
            addSteps(candidates, low.setScale(0, RoundingMode.CEILING), 1, number);
        }
        if (high != null) {
            addSteps(candidates, high.setScale(0, RoundingMode.FLOOR), -1, number);
        }
        if (low != null && high != null) {
            for (int part = 2; part <= number + 2; part++) {
                candidates.add(low.add(high.subtract(low).divide(BigDecimal.valueOf(part), MathContext.DECIMAL32)));
            }
        }
        return candidates.stream()
                .filter(each -> low == null || each.compareTo(low) >= (schema.has("exclusiveMinimum") ? 1 : 0))
                .filter(each -> high == null || high.compareTo(each) >= (schema.has("exclusiveMaximum") ? 1 : 0))
                .distinct()
                .skip(number)
                .findFirst()
                .orElse(BigDecimal.ONE);
    }

    private static void addSteps(List<BigDecimal> candidates, BigDecimal first, int step, int number) {
        for (long n = 0; n <= number + 1L; n++) {
            candidates.add(first.add(BigDecimal.valueOf(n * step)));
        }
    }

    private static @Nullable BigDecimal bound(JsonNode schema, String inclusive, String exclusive) {
        JsonNode bound = schema.has(exclusive) ? schema.path(exclusive) : schema.path(inclusive);
        return bound.isNumber() ? bound.decimalValue() : null;
    }

    private static String text(String name, JsonNode schema, String constraints, int number) {
        String format = schema.path("format").asText();
        ZonedDateTime time = time(constraints, number);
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
            case "iso-duration" -> "PT" + (number + 1) + "M";
            case "period" -> "P" + (number + 1) + "D";
            case "zone-id", "zone-offset" -> ZoneOffset.ofHours(number % 18).getId();
            case "uuid" -> UUID.randomUUID().toString();
            case "iri-reference", "url" -> "https://example.com/" + suffix(number);
            case "currency" -> List.of("EUR", "USD", "GBP", "JPY", "CHF").get(number % 5);
            case "locale" -> List.of("en", "de", "fr", "es", "ja").get(number % 5);
            case "char" -> Character.toString('a' + number % 26);
            case "byte", "binary" -> "AQID";
            case "decimal", "integer", "int8", "int16", "int32", "int64" -> Integer.toString(number + 1);
            default -> plainText(name, schema, constraints, number);
        };
    }

    private static String plainText(String name, JsonNode schema, String constraints, int number) {
        int min = Math.min(schema.path("minLength").asInt(), BodyView.MAX_BYTES);
        int max = schema.path("maxLength").asInt(Integer.MAX_VALUE);
        String pattern = schema.path("pattern").asText();
        if (pattern.startsWith("^")) {
            return matching(pattern, min, max, number).orElse(name);
        }
        if (constraints.contains("Email")) {
            return "someone" + suffix(number) + "@example.com";
        }
        if (constraints.contains("URL") || constraints.contains("UUID")) {
            return constraints.contains("URL")
                    ? "https://example.com/" + suffix(number)
                    : UUID.randomUUID().toString();
        }
        // An id that repeats would be dropped by an inbox.
        String text = name.equals("id") || name.endsWith("Id")
                ? "test-" + UUID.randomUUID().toString().substring(0, 8)
                : "example";
        String padded = text + "x".repeat(Math.max(0, min - text.length()));
        return padded.substring(
                        0,
                        Math.max(
                                0,
                                Math.min(padded.length(), max - suffix(number).length())))
                + suffix(number);
    }

    private static String suffix(int number) {
        return number == 0 ? "" : Integer.toString(number + 1);
    }

    private static Optional<String> matching(String pattern, int min, int max, int number) {
        try {
            RgxGen generator = RgxGen.parse(pattern);
            Random random = new Random(1);
            return Stream.generate(() -> generator.generate(random))
                    .limit(300)
                    .filter(text -> !text.isBlank() && text.length() >= min && text.length() <= max)
                    .distinct()
                    .sorted(Comparator.comparingInt(text -> Math.abs(text.length() - 8)))
                    .skip(number)
                    .findFirst();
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

    private static ZonedDateTime time(String constraints, int number) {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
        int direction = constraints.contains("Past") ? -1 : 1;
        int days = constraints.contains("Future") || constraints.contains("Past") ? 2 : 0;
        return now.plusDays((long) direction * days)
                .plusYears((long) direction * number)
                .plusMinutes((long) direction * number);
    }
}
