package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.JsonIssues;
import io.github.amqpcontract.codec.json.JsonMappers;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.ValueLimits;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Date;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A component that also travels outside the body: in a header, the message id or the routing key. */
final class ScalarComponent {
    private static final Set<Class<?>> NATIVE = Set.of(
            String.class,
            Boolean.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            byte[].class);

    /** Past this, a double may be a rounded integer. */
    private static final double MAX_EXACT = 0x1p53;

    final ObjectProperty property;

    /** The class that is written: boxed, and looking through {@code Optional} and {@code @JsonValue}. */
    final Class<?> written;

    private final Class<?> content;
    private final ObjectMapper mapper;
    private final ObjectReader reader;
    private final boolean plainUuid;

    ScalarComponent(ObjectProperty property, ObjectMapper shared) {
        this.property = property;
        JavaType type = property.value().type();
        JavaType inner = type.hasRawClass(Optional.class) ? type.containedTypeOrUnknown(0) : type;
        content = JavaTypes.content(inner.getRawClass());
        AnnotatedMember value = JavaTypes.isJdk(content) || content.isEnum()
                ? null
                : shared.getSerializationConfig().introspect(inner).findJsonValueAccessor();
        ValueShape shape = property.value().shape() instanceof ValueShape.Maybe maybe
                ? maybe.content().shape()
                : property.value().shape();
        ValueClass valueClass = shape instanceof ObjectShape object ? object.valueClass() : null;
        written = valueClass != null
                ? shared.constructType(valueClass.travelsAs()).getRawClass()
                : value == null ? content : JavaTypes.content(value.getRawType());
        JsonFormat format =
                property.declared() == null ? null : property.declared().annotation(JsonFormat.class);
        mapper = format == null ? shared : shared.copy();
        if (format != null) {
            mapper.configOverride(valueClass == null ? content : written).setFormat(JsonFormat.Value.from(format));
        }
        reader = mapper.readerFor(type);
        plainUuid = content == UUID.class && format == null && JsonMappers.hasNoUserModules(mapper);
    }

    /** The value as AMQP carries it; null if it is absent. */
    @Nullable
    Object write(Object owner) throws IOException {
        Object value = property.get(owner);
        if (value instanceof Optional<?> optional) {
            value = optional.orElse(null);
        }
        if (value == null || NATIVE.contains(value.getClass())) {
            return value;
        }
        if (value instanceof BigDecimal || value instanceof BigInteger || plainUuid) {
            return value.toString();
        }
        JsonNode json = mapper.valueToTree(value);
        if (json.isContainerNode()) {
            throw new InvalidPayloadException(property.path(), "must be written as text, a number or a boolean");
        }
        if (json.isBigDecimal() || json.isBigInteger()) {
            return json.asText();
        }
        if (json.isBoolean()) {
            return json.booleanValue();
        }
        if (json.isBinary() && written == byte[].class) {
            return json.binaryValue();
        }
        if (json.isBinary()) {
            // A tree holds a UUID as its 16 bytes.
            return mapper.readTree(mapper.writeValueAsString(value)).asText();
        }
        return json.isNumber() ? json.numberValue() : json.textValue();
    }

    /** The component's value for a header's value. */
    @Nullable
    Object read(@Nullable Object header) throws IOException {
        if (header == null) {
            if (!property.value().mayBeAbsent()
                    && (property.declared() == null || !property.declared().hasDefault())) {
                if (property.statedDefault() == null) {
                    throw new InvalidPayloadException("", IssueText.REQUIRED);
                }
                return property.toStored(reader.readValue(property.statedDefault()));
            }
            return property.value().shape() instanceof ValueShape.Maybe
                    ? reader.readValue(JsonNodeFactory.instance.nullNode())
                    : null;
        }
        if (header.getClass() == content && (NATIVE.contains(content) || content == BigDecimal.class)) {
            if (property.value().type().hasRawClass(Optional.class)) {
                return Optional.of(header);
            }
            if (!(property.value().shape() instanceof ValueShape.Maybe)) {
                return header;
            }
        }
        return property.toStored(reader.readValue(json(header)));
    }

    private JsonNode json(Object header) throws IOException {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (header instanceof String text) {
            if (written == BigDecimal.class || written == BigInteger.class) {
                return number(text);
            }
            // The AMQP client hands bytes over as text when they happen to be UTF-8.
            return written == byte[].class
                    ? nodes.textNode(Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))
                    : nodes.textNode(text);
        }
        if (header instanceof Double || header instanceof Float) {
            double number = ((Number) header).doubleValue();
            boolean whole = number == Math.rint(number) && Math.abs(number) <= MAX_EXACT;
            if (!whole && (written == Long.class || written == BigInteger.class)) {
                throw new InvalidPayloadException("", JsonIssues.expected(written));
            }
            return whole ? nodes.numberNode((long) number) : number(header.toString());
        }
        if (header instanceof Number number) {
            return number(number.toString());
        }
        if (header instanceof Boolean flag) {
            return nodes.booleanNode(flag);
        }
        if (header instanceof Date date && written != String.class) {
            return nodes.textNode(date.toInstant().toString());
        }
        if (header instanceof byte[] bytes && written == byte[].class) {
            return nodes.textNode(Base64.getEncoder().encodeToString(bytes));
        }
        throw new InvalidPayloadException("", JsonIssues.expected(written));
    }

    private JsonNode number(String text) throws InvalidPayloadException {
        try {
            if (text.length() <= 1000) {
                BigDecimal number = new BigDecimal(text);
                return number.scale() == 0 && !text.contains("E")
                        ? JsonNodeFactory.instance.numberNode(number.toBigInteger())
                        : JsonNodeFactory.instance.numberNode(number);
            }
        } catch (NumberFormatException e) {
            throw new InvalidPayloadException("", JsonIssues.expected(written));
        }
        throw new InvalidPayloadException("", ValueLimits.HUGE);
    }
}
