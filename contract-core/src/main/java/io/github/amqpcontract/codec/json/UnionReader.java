package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.JsonParserSequence;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.impl.AsPropertyTypeDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.amqpcontract.codec.model.FieldSpellings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets the field that names a union's case be spelled like any other field. */
final class UnionReader extends DelegatingDeserializer {
    private final transient @Nullable BeanProperty property;

    /** Made on first use. A race at worst makes it twice. */
    private transient volatile @Nullable Cases recent;

    UnionReader(JsonDeserializer<?> jacksons, @Nullable BeanProperty property) {
        super(jacksons);
        this.property = property;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new UnionReader(jacksons, property);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty at)
            throws JsonMappingException {
        return new UnionReader(super.createContextual(context, at).getDelegatee(), at);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object deserializeWithType(
            JsonParser json, DeserializationContext context, TypeDeserializer jacksons) throws IOException {
        Cases cases = recent;
        if (cases == null || cases.jacksons != jacksons) {
            // Where a case is assumed when none is named, "Type" may be a field of that case.
            if (jacksons.getClass() != AsPropertyTypeDeserializer.class || jacksons.hasDefaultImpl()) {
                return super.deserializeWithType(json, context, jacksons);
            }
            cases = new Cases((AsPropertyTypeDeserializer) jacksons, property);
            recent = cases;
        }
        boolean atStart = json.hasToken(JsonToken.START_OBJECT);
        boolean atTag = atStart && json.nextFieldName(cases.tag);
        if (atTag && json instanceof MessageParser message && getObjectIdReader() == null) {
            return cases.readFromTag(message, context);
        }
        JsonParser fields = atStart && !atTag ? tagFirst(cases.tag.getValue(), json, context) : json;
        return super.deserializeWithType(fields, context, cases);
    }

    /** Finds the case as Jackson does, but leaves the name after the tag for that case's reader to claim. */
    private static final class Cases extends AsPropertyTypeDeserializer {
        final AsPropertyTypeDeserializer jacksons;
        final SerializedString tag;

        Cases(AsPropertyTypeDeserializer jacksons, @Nullable BeanProperty property) {
            super(jacksons, property);
            this.jacksons = jacksons;
            this.tag = new SerializedString(getPropertyName());
        }

        @Nullable
        Object readFromTag(MessageParser json, DeserializationContext context) throws IOException {
            String text = json.body().nextTextValue();
            String id = text != null ? text : json.getValueAsString();
            if (id == null) {
                // It is null, an object or an array. Jackson looks through the rest, and says that no case is named.
                json.follow(json.currentToken());
                json.skipChildren().nextToken();
                return deserializeTypedFromObject(json, context);
            }
            return _deserializeTypedForId(json, context, null, id);
        }

        @Override
        protected @Nullable Object _deserializeTypedForId(
                JsonParser json, DeserializationContext context, @Nullable TokenBuffer before, String id)
                throws IOException {
            return before == null && !_typeIdVisible && _findDeserializer(context, id) instanceof ObjectBinding binding
                    ? binding.readFields(json, context)
                    : super._deserializeTypedForId(json, context, before, id);
        }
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
