package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.JsonParserSequence;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.amqpcontract.codec.model.FieldSpellings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lets the field that names a union's case be spelled like any other field. */
final class UnionReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    /** The tag that it was last asked for. Written without a lock, since it is compared before each use. */
    private transient volatile SerializedString recentTag = new SerializedString("");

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
        String name = cases.getPropertyName();
        boolean inField = cases.getTypeInclusion() == JsonTypeInfo.As.PROPERTY
                || cases.getTypeInclusion() == JsonTypeInfo.As.EXISTING_PROPERTY;
        // Where a case is assumed when none is named, "Type" may be a field of that case.
        if (name == null || !inField || cases.hasDefaultImpl() || !json.hasToken(JsonToken.START_OBJECT)) {
            return super.deserializeWithType(json, context, cases);
        }
        SerializedString tag = recentTag;
        if (!tag.getValue().equals(name)) {
            tag = new SerializedString(name);
            recentTag = tag;
        }
        return super.deserializeWithType(
                json.nextFieldName(tag) ? json : tagFirst(name, json, context), context, cases);
    }

    /** A parser of the same fields, which stands on the tag under its exact name if the object has one. */
    private static JsonParser tagFirst(String tag, JsonParser json, DeserializationContext context) throws IOException {
        String folded = FieldSpellings.fold(tag);
        TokenBuffer head = context.bufferForInputBuffering(json);
        TokenBuffer before = context.bufferForInputBuffering(json);
        List<Map.Entry<String, TokenBuffer>> respelled = new ArrayList<>(0);
        for (; json.hasToken(JsonToken.FIELD_NAME) && !json.currentName().equals(tag); json.nextToken()) {
            String name = json.currentName();
            if (FieldSpellings.fold(name).equals(folded)) {
                json.nextToken();
                respelled.add(Map.entry(name, context.bufferAsCopyOfValue(json)));
            } else {
                before.copyCurrentStructure(json);
            }
        }
        boolean exact = json.hasToken(JsonToken.FIELD_NAME);
        if (!exact && respelled.size() > 1) {
            throw FieldReader.givenTwice(tag, respelled.get(1).getKey());
        }
        head.writeStartObject();
        if (exact) {
            head.copyCurrentStructure(json);
        }
        for (Map.Entry<String, TokenBuffer> field : respelled) {
            head.writeFieldName(exact ? field.getKey() : tag);
            head.copyCurrentStructure(field.getValue().asParserOnFirstToken());
        }
        if (!exact) {
            before.writeEndObject();
        }
        JsonParser held = JsonParserSequence.createFlattened(false, head.asParser(json), before.asParser(json));
        JsonParser all = exact ? JsonParserSequence.createFlattened(false, held, json) : held;
        all.nextToken();
        return all;
    }
}
