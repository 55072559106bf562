package io.github.amqpcontract.tools.types;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.palantir.javapoet.AnnotationSpec;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the class for text, a number or a boolean. A format that is not known here says nothing binding, and is passed over. */
final class ScalarTypes {
    private static final String PATTERN = "pattern ";

    private static final Map<String, Class<?>> TEXTS = Map.ofEntries(
            Map.entry("uuid", UUID.class),
            Map.entry("date-time", Instant.class),
            Map.entry("date", LocalDate.class),
            Map.entry("byte", byte[].class),
            Map.entry("char", char.class),
            Map.entry("uri", URI.class),
            Map.entry("uri-reference", URI.class),
            Map.entry("iri-reference", URI.class),
            Map.entry("iso-duration", Duration.class),
            Map.entry("period", Period.class),
            Map.entry("local-date-time", LocalDateTime.class),
            Map.entry("local-time", LocalTime.class),
            Map.entry("offset-time", OffsetTime.class),
            Map.entry("year", Year.class),
            Map.entry("year-month", YearMonth.class),
            Map.entry("month-day", MonthDay.class),
            Map.entry("zone-id", ZoneId.class),
            Map.entry("zone-offset", ZoneOffset.class),
            Map.entry("currency", Currency.class),
            Map.entry("locale", Locale.class));

    private static final Map<String, Class<?>> HEADER_TEXTS =
            Map.of("decimal", BigDecimal.class, "integer", BigInteger.class, "binary", byte[].class);
    private static final Map<String, Class<?>> INTEGERS =
            Map.of("int8", byte.class, "int16", short.class, "int32", int.class, "int64", long.class);
    private static final Map<String, Class<?>> FRACTIONS = Map.of("float", float.class, "double", double.class);

    /** Where a value stands. */
    enum Position {
        BODY,
        HEADER,
        MAP_KEY
    }

    private final boolean exported;

    /** In the library's own export, a missing format means something. */
    ScalarTypes(boolean exported) {
        this.exported = exported;
    }

    Optional<ValueType> of(String type, ResolvedSchema schema, Position position) {
        String format = schema.text("format");
        return switch (type) {
            case "boolean" -> Optional.of(ValueType.of(boolean.class));
            case "integer" ->
                Optional.of(ValueType.of(INTEGERS.getOrDefault(
                        format, exported || isBeyondLong(schema) ? BigInteger.class : long.class)));
            case "number" -> Optional.of(ValueType.of(FRACTIONS.getOrDefault(format, BigDecimal.class)));
            case "string" -> Optional.of(text(format, schema, position));
            default -> format.equals("timestamp") ? timestamp(schema.text(JsonSchemas.UNIT)) : Optional.empty();
        };
    }

    private static boolean isBeyondLong(ResolvedSchema schema) {
        return schema.text("format").equals("uint64")
                || Stream.of("minimum", "maximum")
                        .flatMap(schema::all)
                        .anyMatch(bound ->
                                bound.json().isNumber() && !bound.json().canConvertToLong());
    }

    private ValueType text(String format, ResolvedSchema schema, Position position) {
        Class<?> number = INTEGERS.containsKey(format) ? INTEGERS.get(format) : FRACTIONS.get(format);
        if (exported && number != null) {
            return position == Position.MAP_KEY
                    ? ValueType.of(number)
                    : ValueType.of(number).formatted(shape("STRING").build());
        }
        if (exported && format.startsWith(PATTERN)) {
            return patterned(format.substring(PATTERN.length()));
        }
        Class<?> type = position == Position.HEADER && HEADER_TEXTS.containsKey(format)
                ? HEADER_TEXTS.get(format)
                : TEXTS.get(format);
        // Only text can be held to a length or a pattern. Tools spell out the pattern of a UUID or a time, which its
        // class checks.
        boolean limited = Stream.of("minLength", "maxLength", "pattern")
                        .anyMatch(keyword -> schema.first(keyword).isPresent())
                && !Set.of("uuid", "date-time", "date").contains(format);
        boolean unfitForKey = position == Position.MAP_KEY
                && !exported
                && !Set.of("uuid", "date").contains(format);
        return ValueType.of(type == null || limited || unfitForKey ? String.class : type);
    }

    private static ValueType patterned(String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        Predicate<String> has = any -> letters.chars().anyMatch(letter -> any.indexOf(letter) >= 0);
        boolean date = has.test("dD");
        boolean time = has.test("HhKk");
        Class<?> type = date && time
                ? (has.test("XxZVOz") ? OffsetDateTime.class : LocalDateTime.class)
                : time
                        ? LocalTime.class
                        : !has.test("yuY")
                                ? MonthDay.class
                                : date ? LocalDate.class : has.test("ML") ? YearMonth.class : Year.class;
        return ValueType.of(type)
                .formatted(AnnotationSpec.builder(JsonFormat.class)
                        .addMember("pattern", "$S", pattern)
                        .build());
    }

    private static Optional<ValueType> timestamp(String unit) {
        return Optional.ofNullable(
                switch (unit) {
                    case "seconds" ->
                        ValueType.of(Instant.class).formatted(shape("NUMBER").build());
                    case "milliseconds" ->
                        ValueType.of(Instant.class)
                                .formatted(shape("NUMBER_INT")
                                        .addMember(
                                                "without",
                                                "$T.READ_DATE_TIMESTAMPS_AS_NANOSECONDS",
                                                JsonFormat.Feature.class)
                                        .build());
                    case "days" ->
                        ValueType.of(LocalDate.class)
                                .formatted(shape("NUMBER_INT").build());
                    case "fields" ->
                        ValueType.of(LocalDate.class).formatted(shape("ARRAY").build());
                    default -> null;
                });
    }

    private static AnnotationSpec.Builder shape(String shape) {
        return AnnotationSpec.builder(JsonFormat.class).addMember("shape", "$T.$L", JsonFormat.Shape.class, shape);
    }
}
