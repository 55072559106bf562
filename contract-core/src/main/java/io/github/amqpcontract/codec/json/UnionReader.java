package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lets the field that names a union's case be spelled like any other field. */
final class UnionReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    private final transient Map<String, FieldTable> byTag = new ConcurrentHashMap<>();

    UnionReader(JsonDeserializer<?> jacksons) {
        super(jacksons);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new UnionReader(jacksons);
    }

    @Override
    public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer cases)
            throws IOException {
        String tag = cases.getPropertyName();
        boolean inField = cases.getTypeInclusion() == JsonTypeInfo.As.PROPERTY
                || cases.getTypeInclusion() == JsonTypeInfo.As.EXISTING_PROPERTY;
        // Where a case is assumed when none is named, "Type" may be a field of that case.
        if (tag == null || !inField || cases.hasDefaultImpl() || !json.hasToken(JsonToken.START_OBJECT)) {
            return super.deserializeWithType(json, context, cases);
        }
        FieldFilter filter = FieldFilter.over(
                json, byTag.computeIfAbsent(tag, name -> FieldTable.ofTag(Object.class, name)), context);
        Object value = super.deserializeWithType(filter, context, cases);
        filter.finish();
        return value;
    }
}
