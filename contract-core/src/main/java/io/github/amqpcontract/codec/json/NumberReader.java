package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.model.ValueLimits;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number or a boolean, or an array of primitives. It takes {@code 1.2e3} for a whole number, and text where the
 * schema is lenient or the property is written as text. A {@code char} only has its null refused.
 */
final class NumberReader extends DelegatingDeserializer {
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][+-]?\\d++)?");
    private static final int MAX_TEXT = 1000;
    private static final Set<Class<?>> FRACTIONAL =
            Set.of(Float.class, Double.class, BigDecimal.class, Number.class, Boolean.class, Character.class);

    private final Class<?> type;
    private final Class<?> single;
    private final boolean whole;
    private final transient ReadingSetup setup;
    private final boolean readsText;
    private final boolean readsBit;

    NumberReader(JsonDeserializer<?> jacksons, Class<?> type, ReadingSetup setup) {
        this(jacksons, type, setup, setup.lenient(), false);
    }

    private NumberReader(
            JsonDeserializer<?> jacksons, Class<?> type, ReadingSetup setup, boolean readsText, boolean readsBit) {
        super(jacksons);
        this.type = type;
        this.single = JavaTypes.content(type.isArray() ? type.getComponentType() : type);
        this.whole = !FRACTIONAL.contains(single);
        this.setup = setup;
        this.readsText = readsText;
        this.readsBit = readsBit;
    }

    /** The number that this text is in JSON; null if it is none. */
    static @Nullable BigDecimal parse(String text) {
        return text.length() <= MAX_TEXT && JSON_NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    /** A parser that stands on this one value. */
    static JsonParser on(JsonNode value) throws IOException {
        JsonParser parser = value.traverse();
        parser.nextToken();
        return parser;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new NumberReader(jacksons, type, setup, readsText, readsBit);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonFormat.Shape shape = findFormatOverrides(context, property, type).getShape();
        JsonSerialize own = property == null ? null : property.getAnnotation(JsonSerialize.class);
        boolean writtenAsText = shape == JsonFormat.Shape.STRING
                || (own != null
                        && (own.using() == ToStringSerializer.class || own.contentUsing() == ToStringSerializer.class))
                || setup.mappings().serializer(context.constructType(type), null) instanceof ToStringSerializer;
        return new NumberReader(
                super.createContextual(context, property).getDelegatee(),
                type,
                setup,
                setup.lenient() || writtenAsText,
                single == Boolean.class && shape.isNumeric());
    }

    @Override
    public Object getNullValue(DeserializationContext context) throws JsonMappingException {
        if (type.isPrimitive()) {
            throw new InvalidPayloadException("", IssueText.REQUIRED);
        }
        return super.getNullValue(context);
    }

    @Override
    public Object getAbsentValue(DeserializationContext context) throws JsonMappingException {
        return type.isPrimitive() ? getNullValue(context) : super.getAbsentValue(context);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        try {
            Object value = type == BigDecimal.class && json.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
                    ? decimal(json)
                    : _delegatee.deserialize(type.isArray() ? new Elements(json) : respelled(json), context);
            // Checked here as well as in validation, because a constructor may compute with it first.
            if (value instanceof BigDecimal decimal && ValueLimits.isHuge(decimal)) {
                throw new InvalidPayloadException("", ValueLimits.HUGE);
            }
            return value;
        } catch (NumberFormatException e) {
            throw new InvalidPayloadException("", ValueLimits.HUGE);
        }
    }

    /** Jackson would make a string of the digits first. */
    private static BigDecimal decimal(JsonParser json) throws IOException {
        return json instanceof MessageParser
                ? new BigDecimal(json.getTextCharacters(), json.getTextOffset(), json.getTextLength())
                : json.getDecimalValue();
    }

    private JsonParser respelled(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NUMBER_INT) {
            if (single == Byte.class && json.getIntValue() > Byte.MAX_VALUE) {
                throw refusal("");
            }
            return readsBit && json.getText().matches("[01]") ? on(BooleanNode.valueOf(json.getIntValue() == 1)) : json;
        }
        if (token == JsonToken.VALUE_NUMBER_FLOAT && whole) {
            return wholeNumber(json.getDecimalValue());
        }
        if (token == JsonToken.VALUE_NULL && type.isArray()) {
            throw new InvalidPayloadException("", IssueText.REQUIRED);
        }
        return token == JsonToken.VALUE_STRING && single != Character.class ? fromText(json.getText()) : json;
    }

    private JsonParser fromText(String text) throws IOException {
        if (!readsText) {
            throw refusal(", not text");
        }
        if (single == Boolean.class && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return on(BooleanNode.valueOf(Boolean.parseBoolean(text)));
        }
        BigDecimal number = single == Boolean.class ? null : parse(text);
        if (number == null) {
            throw refusal("");
        }
        if (single == Double.class || single == Float.class) {
            return on(
                    single == Double.class
                            ? DoubleNode.valueOf(Double.parseDouble(text))
                            : FloatNode.valueOf(Float.parseFloat(text)));
        }
        return whole ? wholeNumber(number) : on(DecimalNode.valueOf(number));
    }

    private JsonParser wholeNumber(BigDecimal number) throws IOException {
        if (ValueLimits.isHuge(number) || number.stripTrailingZeros().scale() > 0) {
            throw refusal("");
        }
        return respelled(on(BigIntegerNode.valueOf(number.toBigInteger())));
    }

    private InvalidPayloadException refusal(String detail) {
        return new InvalidPayloadException("", JsonIssues.expected(single) + detail);
    }

    /** Jackson reads the elements of a primitive array itself, so they are respelled on their way to it. */
    private final class Elements extends JsonParserDelegate {
        private final JsonParser array;

        Elements(JsonParser array) {
            super(array);
            this.array = array;
        }

        @Override
        public @Nullable JsonToken nextToken() throws IOException {
            array.nextToken();
            delegate = respelled(array);
            return delegate.currentToken();
        }
    }
}
