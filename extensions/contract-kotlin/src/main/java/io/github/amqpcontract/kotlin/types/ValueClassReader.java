package io.github.amqpcontract.kotlin.types;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.impl.TypeWrappedDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.util.AccessPattern;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.JsonIssues;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a Kotlin value class from its content, and runs its {@code init} block. */
final class ValueClassReader extends JsonDeserializer<Object> implements ContextualDeserializer {
    private final ValueClass type;

    /** Whether the property takes the bare value, and not an instance. */
    private final boolean unboxed;

    private final @Nullable BeanProperty property;

    /** Found on first use, because the content may hold the class that is being mapped. A race at worst finds it twice. */
    private volatile @Nullable JsonDeserializer<Object> content;

    ValueClassReader(ValueClass type, boolean unboxed, @Nullable BeanProperty property) {
        this.type = type;
        this.unboxed = unboxed;
        this.property = property;
    }

    static KeyDeserializer ofKeys(ValueClass type) {
        return new KeyDeserializer() {
            @Override
            public Object deserializeKey(String key, DeserializationContext context) throws IOException {
                KeyDeserializer content =
                        context.findKeyDeserializer(context.getTypeFactory().constructType(type.contentType()), null);
                return instance(type, content.deserializeKey(key, context));
            }
        };
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty at) {
        return new ValueClassReader(type, unboxed, at);
    }

    private JsonDeserializer<Object> content(DeserializationContext context) throws JsonMappingException {
        JsonDeserializer<Object> known = content;
        if (known == null) {
            JavaType declared = context.getTypeFactory().constructType(type.contentType());
            JsonDeserializer<Object> reader = context.findContextualValueDeserializer(declared, property);
            TypeDeserializer tags = context.getFactory().findTypeDeserializer(context.getConfig(), declared);
            known = tags == null ? reader : new TypeWrappedDeserializer(tags.forProperty(property), reader);
            content = known;
        }
        return known;
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        if (type.isDuration() && json.isExpectedNumberIntToken()) {
            throw new InvalidPayloadException(
                    "",
                    JsonIssues.expected(Duration.class) + "; a whole number could be in any unit, or in Kotlin's"
                            + " internal form, which earlier releases wrote");
        }
        return value(content(context).deserialize(json, context));
    }

    /** Only its content can have a tag. */
    @Override
    public @Nullable Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer tags)
            throws IOException {
        return deserialize(json, context);
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) throws JsonMappingException {
        return value(content(context).getNullValue(context));
    }

    @Override
    public AccessPattern getNullAccessPattern() {
        return AccessPattern.DYNAMIC;
    }

    private @Nullable Object value(@Nullable Object read) throws InvalidPayloadException {
        return read == null ? null : unboxed ? type.unbox(instance(type, read)) : instance(type, read);
    }

    private static Object instance(ValueClass type, Object content) throws InvalidPayloadException {
        BigInteger maximum = type.maximum();
        if (maximum != null) {
            BigInteger number = new BigInteger(content.toString());
            if (number.signum() < 0 || number.compareTo(maximum) > 0) {
                throw new InvalidPayloadException(
                        "",
                        "must be a whole number from 0 to " + maximum
                                + (number.signum() < 0 ? "; earlier releases wrote a large one as signed" : ""));
            }
        }
        try {
            return type.withContent(content);
        } catch (InvocationTargetException refused) {
            IssueText.rethrowOutOfMemory(refused);
            throw new InvalidPayloadException(
                    "", JsonIssues.refusedBy(type.type(), Objects.requireNonNullElse(refused.getCause(), refused)));
        }
    }
}
