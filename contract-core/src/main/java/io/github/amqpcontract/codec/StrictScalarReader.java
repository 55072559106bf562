package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.UUID;

/** Refuses the guesses that no Jackson setting turns off. A user's own deserializer is left alone. */
final class StrictScalarReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    private final Class<?> type;
    private final boolean textual;
    private final boolean hasTimeOfDay;

    private StrictScalarReader(JsonDeserializer<?> lenient, Class<?> type) {
        super(lenient);
        this.type = type;
        this.textual = !isNumber(type);
        this.hasTimeOfDay = isMoment(type) || type == LocalDateTime.class;
    }

    static JsonDeserializer<?> around(JsonDeserializer<?> deserializer, Class<?> type) {
        boolean guesses = isNumber(type)
                || type == byte[].class
                || isMoment(type)
                || type.getPackageName().equals("java.time")
                || deserializer instanceof FromStringDeserializer;
        return guesses && isJacksons(deserializer) ? new StrictScalarReader(deserializer, type) : deserializer;
    }

    static boolean isJacksons(JsonDeserializer<?> deserializer) {
        return deserializer instanceof StrictScalarReader
                || deserializer instanceof StrictValueReader
                || deserializer.getClass().getName().startsWith("com.fasterxml.jackson.");
    }

    private static boolean isNumber(Class<?> type) {
        return type == byte.class || type == Byte.class || type == BigDecimal.class;
    }

    private static boolean isMoment(Class<?> type) {
        return type == Instant.class
                || type == OffsetDateTime.class
                || type == ZonedDateTime.class
                || Date.class.isAssignableFrom(type)
                || Calendar.class.isAssignableFrom(type);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> lenient) {
        return new StrictScalarReader(lenient, type);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property)
            throws JsonMappingException {
        JsonDeserializer<?> strict = super.createContextual(context, property);
        JsonFormat.Value format = findFormatOverrides(context, property, type);
        JsonFormat.Shape shape = format.getShape();
        boolean ownFormat = format.hasPattern() || shape.isNumeric() || shape == JsonFormat.Shape.ARRAY;
        return textual && ownFormat ? strict.getDelegatee() : strict;
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        if (textual) {
            if (!json.hasToken(JsonToken.VALUE_STRING) || (type != byte[].class && isAmbiguous(json.getText()))) {
                throw new InvalidPayloadException("", JsonIssues.expected(type));
            }
        } else if (type != BigDecimal.class
                && json.hasToken(JsonToken.VALUE_NUMBER_INT)
                && json.getIntValue() > Byte.MAX_VALUE) {
            throw new InvalidPayloadException("", JsonIssues.expected(type));
        }
        Object value = super.deserialize(hasTimeOfDay ? withT(json) : json, context);
        if (value == null) {
            throw new InvalidPayloadException("", JsonIssues.expected(type));
        }
        // Checked here as well as in the walk, because a constructor may compute with it first.
        if (value instanceof BigDecimal decimal && ValueShape.Leaf.isHuge(decimal)) {
            throw new InvalidPayloadException("", ValueShape.Leaf.HUGE);
        }
        return value;
    }

    /** RFC 3339 lets a space stand between date and time, and Python and SQL write one. */
    private static JsonParser withT(JsonParser json) throws IOException {
        String text = json.getText();
        int afterDate = "2030-01-31".length();
        if (!text.startsWith(" ", afterDate)) {
            return json;
        }
        JsonParser respelled = TextNode.valueOf(text.substring(0, afterDate) + 'T' + text.substring(afterDate + 1))
                .traverse();
        respelled.nextToken();
        return respelled;
    }

    /** Text of which Jackson would drop a part, or guess the unit or zone. */
    private boolean isAmbiguous(String text) {
        if (type == UUID.class) {
            return text.length() != 36;
        }
        if (type == LocalDate.class || type == LocalTime.class) {
            return text.indexOf('T') >= 0;
        }
        if (type == LocalDateTime.class) {
            return text.indexOf('Z') >= 0;
        }
        return isMoment(type) && text.indexOf('-', 1) < 0;
    }
}
