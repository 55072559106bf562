package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.model.TimeUnits;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a value that is written as text, such as a UUID or bytes, and refuses what Jackson would guess at. */
final class TextValueReader extends DelegatingDeserializer {
    private static final int UUID_LENGTH = 36;

    private final Class<?> type;

    TextValueReader(JsonDeserializer<?> jacksons, Class<?> type) {
        super(jacksons);
        this.type = type;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new TextValueReader(jacksons, type);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonDeserializer<?> strict = super.createContextual(context, property);
        return TimeUnits.isOwnForm(findFormatOverrides(context, property, type)) ? strict.getDelegatee() : strict;
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        boolean fits =
                json.hasToken(JsonToken.VALUE_STRING) && (type != UUID.class || json.getTextLength() == UUID_LENGTH);
        Object value = fits ? super.deserialize(json, context) : null;
        if (value == null) {
            throw new InvalidPayloadException("", JsonIssues.expected(type));
        }
        return value;
    }
}
