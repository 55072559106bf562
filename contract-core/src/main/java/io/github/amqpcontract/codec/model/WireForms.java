package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.std.ToEmptyObjectSerializer;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.reflect.Proxy;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what a serializer writes for a value with no parts. For one thread. */
final class WireForms {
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

    private final JacksonMappings mappings;

    WireForms(JacksonMappings mappings) {
        this.mappings = mappings;
    }

    /** The form that a property's own annotations give it; null if they leave that to its type. */
    @Nullable
    WireForm ofProperty(JavaType type, @Nullable BeanProperty property) {
        if (!(property instanceof BeanPropertyWriter writer)) {
            return null;
        }
        JsonSerialize own = writer.getAnnotation(JsonSerialize.class);
        if (writer.getAnnotation(JsonTypeInfo.class) != null) {
            return WireForm.ANYTHING;
        }
        if (own == null) {
            return null;
        }
        return writer.hasSerializer() && own.using() != JsonSerializer.None.class
                ? new WireForm(declaredType(type, writer.getSerializer()), "", "")
                : WireForm.ANYTHING;
    }

    /** The form of a type, leaving aside any tag; null if it is written as an object, an array, a map or its content. */
    @Nullable
    WireForm ofType(JavaType type, @Nullable BeanProperty property) {
        Class<?> raw = type.getRawClass();
        JsonSerializer<?> serializer = mappings.serializer(type, property);
        if (serializer == null) {
            return WireForm.ANYTHING;
        }
        boolean ownBeanWriter = serializer instanceof BeanSerializer && JacksonMappings.isJacksons(serializer);
        if (!JavaTypes.isJacksons(serializer.getClass()) && !ownBeanWriter) {
            return new WireForm(declaredType(type, serializer), "", "");
        }
        if (raw.isEnum()) {
            return choice(type, property, constant -> mappings.write(constant, type, property));
        }
        boolean noFields = serializer instanceof ToEmptyObjectSerializer && !JavaTypes.isJdk(raw) && type.isConcrete();
        if (serializer instanceof BeanSerializer || noFields) {
            // An abstract type without a tag has a deserializer of the user's, and cases of any form.
            return type.isAbstract() ? WireForm.ANYTHING : null;
        }
        boolean text = raw == byte[].class || raw == char[].class;
        if (raw == Optional.class || (type.isContainerType() && !text) || mappings.jsonValue(type) != null) {
            return null;
        }
        String jsonType = text ? "string" : declaredType(type, serializer);
        boolean time = TemporalAccessor.class.isAssignableFrom(raw)
                || TemporalAmount.class.isAssignableFrom(raw)
                || Date.class.isAssignableFrom(raw);
        if (time && !jsonType.equals("string")) {
            // Jackson calls a timestamp an integer or an array, and then may write it with a fraction.
            return new WireForm("", "timestamp", TimeUnits.written(mappings, type, property));
        }
        JsonFormat own = property == null ? null : property.getAnnotation(JsonFormat.class);
        String format = time && own != null && !own.pattern().isEmpty() ? "pattern " + own.pattern() : format(raw);
        return new WireForm(jsonType, jsonType.isEmpty() ? "" : format, "");
    }

    WireForm ofKey(JavaType type) {
        Class<?> raw = type.getRawClass();
        return raw.isEnum()
                ? choice(type, null, constant -> TextNode.valueOf(mappings.key(constant)))
                : new WireForm("string", format(raw), "");
    }

    private WireForm choice(JavaType constants, @Nullable BeanProperty property, Function<Object, JsonNode> written) {
        List<JsonNode> values = Stream.of(constants.getRawClass().getEnumConstants())
                .map(written)
                .distinct()
                .toList();
        Enum<?> fallback = mappings.defaultConstant(constants, property);
        String type = values.stream().allMatch(JsonNode::isTextual)
                ? "string"
                : values.stream().allMatch(JsonNode::isIntegralNumber) ? "integer" : "";
        return new WireForm(type, "", "", values, fallback == null ? null : written.apply(fallback));
    }

    private static String format(Class<?> type) {
        Class<?> boxed = JavaTypes.boxed(type);
        String name = boxed.getSimpleName();
        return boxed.getPackageName().startsWith("java.")
                ? FORMATS.getOrDefault(
                        name, name.replaceAll("(?<=[a-z])(?=[A-Z])", "-").toLowerCase(Locale.ROOT))
                : "";
    }

    /** The JSON type that a serializer says it writes. One that only inherits its answer allows anything. */
    private String declaredType(JavaType type, JsonSerializer<?> serializer) {
        String[] answer = {""};
        try {
            Class<?> answerer = serializer
                    .getClass()
                    .getMethod("acceptJsonFormatVisitor", JsonFormatVisitorWrapper.class, JavaType.class)
                    .getDeclaringClass();
            if (JavaTypes.isJacksons(serializer.getClass()) || !JavaTypes.isJacksons(answerer)) {
                serializer.acceptJsonFormatVisitor(visitor(found -> answer[0] = found), type);
            }
            return answer[0];
        } catch (JsonMappingException | NoSuchMethodException | RuntimeException noAnswer) {
            return "";
        }
    }

    /** A serializer names its type by the method that it calls, such as {@code expectStringFormat}. */
    private JsonFormatVisitorWrapper visitor(Consumer<String> type) {
        Class<?>[] kind = {JsonFormatVisitorWrapper.class};
        return (JsonFormatVisitorWrapper) Proxy.newProxyInstance(
                kind[0].getClassLoader(), kind, (self, method, unused) -> {
                    if (method.getName().matches("expect(String|Integer|Number|Boolean|Array)Format")) {
                        type.accept(
                                method.getName().replaceAll("expect|Format", "").toLowerCase(Locale.ROOT));
                    }
                    return method.getName().equals("getProvider") ? mappings.writing : null;
                });
    }
}
