package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.annotation.JacksonStdImpl;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.AccessPattern;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.json.StrictKeyReader.KeysSoFar;
import io.github.amqpcontract.codec.model.ValueLimits;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.Nullness;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a map or a collection. It takes PHP's {@code []} for an empty map and, in a lenient schema, null for a required
 * one that is empty. It refuses a set that would take quadratic time to build.
 *
 * <p>It is marked as Jackson's own, or the reader of {@code Object} would use it for its maps before it is complete.
 */
@JacksonStdImpl
final class ContainerReader extends DelegatingDeserializer {
    private final JavaType type;
    private final boolean lenient;
    private final boolean nullIsEmpty;
    private final boolean canCrowd;

    ContainerReader(JsonDeserializer<?> jacksons, JavaType type, boolean lenient, boolean nullIsEmpty) {
        super(jacksons);
        this.type = type;
        this.lenient = lenient;
        this.nullIsEmpty = nullIsEmpty;
        this.canCrowd = canCrowd(type);
    }

    static boolean canCrowd(JavaType type) {
        return (type.hasRawClass(HashSet.class) || type.hasRawClass(LinkedHashSet.class))
                && ValueLimits.canCrowd(type.getContentType().getRawClass());
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new ContainerReader(jacksons, type, lenient, nullIsEmpty);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JavaProperty declared = lenient && property != null ? JavaClass.propertyOf(property.getMember()) : null;
        boolean required =
                declared != null && property != null && isRequiredIn(property.getType(), declared.nullness());
        return new ContainerReader(super.createContextual(context, property).getDelegatee(), type, lenient, required);
    }

    /** Finds this container in a property's type. One that may be absent reads null as absent. */
    private boolean isRequiredIn(JavaType declared, Nullness nullness) {
        JavaType content = declared.getContentType();
        if (content == null) {
            return false;
        }
        if (declared.isTypeOrSuperTypeOf(type.getRawClass()) && content.equals(type.getContentType())) {
            return !nullness.nullable();
        }
        Nullness inner = nullness.argument(declared.isMapLikeType() ? 1 : 0);
        return isRequiredIn(content, declared.isReferenceType() ? new Nullness(true, inner.arguments()) : inner);
    }

    @Override
    public Object getNullValue(DeserializationContext context) throws JsonMappingException {
        return nullIsEmpty ? getEmptyValue(context) : super.getNullValue(context);
    }

    @Override
    public AccessPattern getNullAccessPattern() {
        return nullIsEmpty ? AccessPattern.DYNAMIC : super.getNullAccessPattern();
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        if (!json.hasToken(JsonToken.START_ARRAY)) {
            return type.isMapLikeType() && !type.getKeyType().hasRawClass(String.class)
                    ? withDifferentKeys(json, context)
                    : super.deserialize(json, context);
        }
        if (type.isMapLikeType() && JavaTypes.isJdk(type.getRawClass())) {
            if (json.nextToken() != JsonToken.END_ARRAY) {
                throw new InvalidPayloadException("", JsonIssues.expected(Map.class));
            }
            return getEmptyValue(context);
        }
        if (!canCrowd) {
            return super.deserialize(json, context);
        }
        Collection<?> elements = (Collection<?>) super.deserialize(json, context, new ArrayList<>());
        if (ValueLimits.isCrowded(elements)) {
            throw new InvalidPayloadException("", ValueLimits.CROWDED);
        }
        return new LinkedHashSet<>(elements);
    }

    /** Jackson reads "1" and "01" as one key, and would silently keep only the later value. */
    private Object withDifferentKeys(JsonParser json, DeserializationContext context) throws IOException {
        Object outer = context.getAttribute(KeysSoFar.class);
        context.setAttribute(KeysSoFar.class, new KeysSoFar(type.getKeyType().getRawClass(), new HashSet<>()));
        try {
            return super.deserialize(json, context);
        } finally {
            context.setAttribute(KeysSoFar.class, outer);
        }
    }
}
