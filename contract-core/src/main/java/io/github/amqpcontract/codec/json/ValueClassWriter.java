package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes a Kotlin value class as its content. */
final class ValueClassWriter extends JsonSerializer<Object> implements ContextualSerializer {
    private final ValueClass type;

    /** Whether the property gives the bare value, and not an instance. */
    private final boolean unboxed;

    private final @Nullable BeanProperty property;

    /** Null if the class of each value decides, as it does for the cases of a sealed type. */
    private final @Nullable JsonSerializer<Object> content;

    private final @Nullable TypeSerializer tags;

    ValueClassWriter(ValueClass type, boolean unboxed) {
        this(type, unboxed, null, null, null);
    }

    private ValueClassWriter(
            ValueClass type,
            boolean unboxed,
            @Nullable BeanProperty property,
            @Nullable JsonSerializer<Object> content,
            @Nullable TypeSerializer tags) {
        this.type = type;
        this.unboxed = unboxed;
        this.property = property;
        this.content = content;
        this.tags = tags;
    }

    static JsonSerializer<Object> ofKeys(ValueClass type) {
        return new JsonSerializer<>() {
            @Override
            public void serialize(Object key, JsonGenerator json, SerializerProvider provider) throws IOException {
                provider.findKeySerializer(provider.constructType(type.contentType()), null)
                        .serialize(type.content(key), json, provider);
            }
        };
    }

    @Override
    public JsonSerializer<?> createContextual(SerializerProvider provider, @Nullable BeanProperty at)
            throws JsonMappingException {
        JavaType declared = provider.constructType(type.contentType());
        JsonSerializer<Object> fixed = declared.isFinal() || declared.isContainerType() || declared.isReferenceType()
                ? provider.findPrimaryPropertySerializer(declared, at)
                : null;
        return new ValueClassWriter(type, unboxed, at, fixed, provider.findTypeSerializer(declared));
    }

    @Override
    public void serialize(Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
        Object inside = type.content(unboxed ? type.box(value) : value);
        if (inside == null) {
            provider.defaultSerializeNull(json);
            return;
        }
        JsonSerializer<Object> writer =
                content != null ? content : provider.findPrimaryPropertySerializer(inside.getClass(), property);
        if (tags == null) {
            writer.serialize(inside, json, provider);
        } else {
            writer.serializeWithType(inside, json, provider, tags);
        }
    }

    /** Only its content can have a tag. */
    @Override
    public void serializeWithType(Object value, JsonGenerator json, SerializerProvider provider, TypeSerializer own)
            throws IOException {
        serialize(value, json, provider);
    }
}
