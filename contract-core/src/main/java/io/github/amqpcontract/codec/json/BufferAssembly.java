package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Hands an object's fields, under their exact names, to Jackson's data binding. It serves what is rare, such as unwrapping. */
record BufferAssembly(BeanDeserializerBase jacksons) implements ObjectAssembly {
    @Override
    public Object start(JsonParser json, DeserializationContext context) throws IOException {
        TokenBuffer fields = context.bufferForInputBuffering(json);
        fields.writeStartObject();
        return fields;
    }

    /** Only a header comes as a finished value, and {@link JsonConventions} gives it a reader that takes one. */
    @Override
    public Object put(Object parts, Entry field, @Nullable Object value) throws IOException {
        ((TokenBuffer) parts).writeFieldName(field.name());
        ((TokenBuffer) parts).writeEmbeddedObject(value);
        return parts;
    }

    @Override
    public Object take(Object parts, Entry field, JsonParser json, DeserializationContext context) throws IOException {
        takeOther(parts, field.name(), json, context);
        return parts;
    }

    @Override
    public void takeOther(Object parts, String name, JsonParser json, DeserializationContext context)
            throws IOException {
        ((TokenBuffer) parts).writeFieldName(name);
        ((TokenBuffer) parts).copyCurrentStructure(json);
    }

    @Override
    public boolean needsTokens() {
        return true;
    }

    @Override
    public @Nullable Object finish(Object parts, JsonParser json, DeserializationContext context) throws IOException {
        ((TokenBuffer) parts).writeEndObject();
        JsonParser fields = ((TokenBuffer) parts).asParser(json);
        fields.nextToken();
        return jacksons.deserialize(fields, context);
    }
}
