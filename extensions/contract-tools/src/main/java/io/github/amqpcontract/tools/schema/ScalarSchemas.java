package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.invoke.MethodType;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The type and format of a value that has no parts. The formats are stored in documents, so none may change. */
final class ScalarSchemas {
    /** By the simple name of a class of the JDK. An empty format is none. Any other class is its own format. */
    private static final Map<String, String> FORMATS = Map.ofEntries(
            Map.entry("String", ""),
            Map.entry("char[]", ""),
            Map.entry("Boolean", ""),
            Map.entry("BigInteger", ""),
            Map.entry("BigDecimal", ""),
            Map.entry("Character", "char"),
            Map.entry("byte[]", "byte"),
            Map.entry("Byte", "int8"),
            Map.entry("Short", "int16"),
            Map.entry("Integer", "int32"),
            Map.entry("OptionalInt", "int32"),
            Map.entry("Long", "int64"),
            Map.entry("OptionalLong", "int64"),
            Map.entry("OptionalDouble", "double"),
            Map.entry("URI", "iri-reference"),
            Map.entry("Instant", "date-time"),
            Map.entry("OffsetDateTime", "date-time"),
            Map.entry("ZonedDateTime", "date-time"),
            Map.entry("Date", "date-time"),
            Map.entry("LocalDate", "date"),
            // JSON Schema's own "duration" has no fractions of a second and no sign.
            Map.entry("Duration", "iso-duration"));

    private ScalarSchemas() {}

    /** A value that one of Jackson's serializers writes. */
    static ObjectNode standard(TypeUse place, JsonSerializer<?> serializer, SerializerProvider provider) {
        Class<?> raw = place.type().getRawClass();
        boolean text = raw == byte[].class || raw == char[].class;
        ObjectNode schema = text ? typed("string") : declared(place.type(), serializer, provider);
        JsonFormat own = place.property() == null ? null : place.property().getAnnotation(JsonFormat.class);
        boolean time = TemporalAccessor.class.isAssignableFrom(raw)
                || TemporalAmount.class.isAssignableFrom(raw)
                || Date.class.isAssignableFrom(raw);
        if (time && own != null && !own.pattern().isEmpty()) {
            schema.put("format", "pattern " + own.pattern());
        }
        if (time && !schema.path("type").asText().equals("string")) {
            // Jackson calls a timestamp an integer or an array, and then may write it with a fraction.
            return JsonNodeFactory.instance.objectNode().put("format", "timestamp");
        }
        return schema.has("format") || !schema.has("type") ? schema : formatted(schema, raw);
    }

    /** The key of a map. */
    static ObjectNode key(Class<?> type) {
        return formatted(typed("string"), type);
    }

    /** What a serializer says that it writes. One that only inherits its answer allows anything. */
    static ObjectNode declared(JavaType type, JsonSerializer<?> serializer, SerializerProvider provider) {
        TypeVisitor visitor = new TypeVisitor(provider);
        try {
            Class<?> answerer = serializer
                    .getClass()
                    .getMethod("acceptJsonFormatVisitor", JsonFormatVisitorWrapper.class, JavaType.class)
                    .getDeclaringClass();
            if (isJacksons(serializer.getClass()) || !isJacksons(answerer)) {
                serializer.acceptJsonFormatVisitor(visitor, type);
            }
        } catch (JsonMappingException | NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
        return visitor.schema;
    }

    static boolean isJacksons(Class<?> type) {
        return type.getName().startsWith("com.fasterxml.jackson.");
    }

    static ObjectNode typed(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type);
    }

    private static ObjectNode formatted(ObjectNode schema, Class<?> type) {
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        String name = boxed.getSimpleName();
        String format = boxed.getPackageName().startsWith("java.")
                ? FORMATS.getOrDefault(
                        name, name.replaceAll("(?<=[a-z])(?=[A-Z])", "-").toLowerCase(Locale.ROOT))
                : "";
        return format.isEmpty() ? schema : schema.put("format", format);
    }

    private static final class TypeVisitor extends JsonFormatVisitorWrapper.Base {
        final ObjectNode schema = JsonNodeFactory.instance.objectNode();

        TypeVisitor(SerializerProvider provider) {
            super(provider);
        }

        @Override
        public @Nullable JsonStringFormatVisitor expectStringFormat(JavaType type) {
            schema.put("type", "string");
            return null;
        }

        @Override
        public @Nullable JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
            schema.put("type", "integer");
            return null;
        }

        @Override
        public @Nullable JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
            schema.put("type", "number");
            return null;
        }

        @Override
        public @Nullable JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
            schema.put("type", "boolean");
            return null;
        }

        @Override
        public @Nullable JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
            schema.put("type", "array");
            return null;
        }
    }
}
