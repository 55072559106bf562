package io.github.amqpcontract.kotlin.types;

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
    /** @param writer null if the class of each value decides, as it does for the cases of a sealed type */
    private record Content(
            @Nullable JsonSerializer<Object> writer,
            @Nullable TypeSerializer tags) {}

    private final ValueClass type;

    /** Whether the property gives the bare value, and not an instance. */
    private final boolean unboxed;

    private final @Nullable BeanProperty property;

    /** Found on first use, because the content may hold the class that is being mapped. A race at worst finds it twice. */
    private volatile @Nullable Content content;

    ValueClassWriter(ValueClass type, boolean unboxed, @Nullable BeanProperty property) {
        this.type = type;
        this.unboxed = unboxed;
        this.property = property;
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
    public JsonSerializer<?> createContextual(SerializerProvider provider, @Nullable BeanProperty at) {
        return new ValueClassWriter(type, unboxed, at);
    }

    private Content content(SerializerProvider provider) throws JsonMappingException {
        Content known = content;
        if (known == null) {
            JavaType declared = provider.constructType(type.contentType());
            boolean fixed = declared.isFinal() || declared.isContainerType() || declared.isReferenceType();
            known = new Content(
                    fixed ? provider.findPrimaryPropertySerializer(declared, property) : null,
                    provider.findTypeSerializer(declared));
            content = known;
        }
        return known;
    }

    @Override
    public void serialize(Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
        Object inside = type.content(unboxed ? type.box(value) : value);
        if (inside == null) {
            provider.defaultSerializeNull(json);
            return;
        }
        Content known = content(provider);
        JsonSerializer<Object> writer = known.writer() != null
                ? known.writer()
                : provider.findPrimaryPropertySerializer(inside.getClass(), property);
        if (known.tags() == null) {
            writer.serialize(inside, json, provider);
        } else {
            writer.serializeWithType(inside, json, provider, known.tags());
        }
    }

    /** Only its content can have a tag. */
    @Override
    public void serializeWithType(Object value, JsonGenerator json, SerializerProvider provider, TypeSerializer own)
            throws IOException {
        serialize(value, json, provider);
    }
}
