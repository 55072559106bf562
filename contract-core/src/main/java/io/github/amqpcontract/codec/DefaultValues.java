package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the defaults that are constants, for the exported schema. A default is code, so it is run twice. */
final class DefaultValues {
    /** A larger number is more likely read from a clock, which may give the same answer twice. */
    private static final double MAX_NUMBER = 1e9;

    private DefaultValues() {}

    static Optional<JsonNode> constant(ObjectMapper mapper, ObjectShape owner, ObjectProperty field) {
        JavaProperty property = Objects.requireNonNull(field.declared());
        SampleValues samples = new SampleValues(new JacksonMappings(mapper));
        JavaClass type = JavaClass.of(owner.rawClass());
        Object first = content(field.fromStored(type.defaultOf(property, samples.object(owner, -1))));
        Object second = content(field.fromStored(type.defaultOf(property, samples.object(owner, -1))));
        boolean plain = first instanceof String
                || first instanceof Duration
                || first instanceof Boolean
                || first instanceof Enum<?>
                || (first instanceof Number number && Math.abs(number.doubleValue()) <= MAX_NUMBER)
                || (first instanceof Collection<?> items && items.isEmpty())
                || (first instanceof Map<?, ?> map && map.isEmpty());
        boolean ownForm =
                property.annotation(JsonFormat.class) != null || property.annotation(JsonSerialize.class) != null;
        return plain && !ownForm && Objects.equals(first, second)
                ? Optional.of(mapper.valueToTree(first))
                : Optional.empty();
    }

    private static @Nullable Object content(@Nullable Object value) {
        ValueClass type = value == null ? null : ValueClass.of(value.getClass());
        return type == null || value == null ? value : content(type.content(value));
    }
}
