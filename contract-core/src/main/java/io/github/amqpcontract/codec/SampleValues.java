package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes up values of a type in which nothing is null, empty, zero or false, and no two are alike. It knows nothing of
 * constraints. For one thread.
 */
final class SampleValues {
    private static final OffsetDateTime START = OffsetDateTime.of(2030, 1, 14, 9, 30, 15, 123_000_000, ZoneOffset.UTC);

    private final JacksonMappings mappings;
    private final Set<ObjectShape> unusable = new HashSet<>();
    private final Map<ObjectShape, Optional<Object>> made = new HashMap<>();
    private int count;

    SampleValues(JacksonMappings mappings) {
        this.mappings = mappings;
    }

    /** Keeps an object out of later samples, so that its fault is not found again in whatever contains it. */
    void leaveOut(ObjectShape shape) {
        unusable.add(shape);
    }

    /**
     * A new object; null if its constructor refuses the values, or one that it needs cannot be made up.
     *
     * @param falseAt the position of a boolean that is false after all, so that it can be told from the others
     */
    @Nullable
    Object object(ObjectShape shape, int falseAt) {
        made.putIfAbsent(shape, Optional.empty());
        JavaClass owner = JavaClass.of(shape.rawClass());
        IdentityHashMap<ObjectProperty, @Nullable Object> values = new IdentityHashMap<>();
        for (ObjectProperty property : shape.properties()) {
            String tag = mappings.tagIn(shape.type(), property.wireName());
            Object value = tag == null
                    ? property.toStored(value(property.value()))
                    : property.value().type().hasRawClass(String.class) ? tag : null;
            if (value == null && !property.value().nullable() && owner.isDeclarative()) {
                return null;
            }
            values.put(property, value instanceof Boolean ? (Object) (values.size() != falseAt) : value);
        }
        try {
            Object instance = instance(shape, owner, values);
            made.put(shape, Optional.ofNullable(instance));
            return instance;
        } catch (ReflectiveOperationException | IOException | RuntimeException refused) {
            return null;
        }
    }

    private @Nullable Object instance(
            ObjectShape shape, JavaClass owner, IdentityHashMap<ObjectProperty, @Nullable Object> values)
            throws ReflectiveOperationException, IOException {
        Map<String, @Nullable Object> byName = new HashMap<>();
        values.forEach((property, value) -> {
            byName.put(property.wireName(), value);
            if (property.declared() != null) {
                byName.put(property.declared().name(), value);
            }
        });
        PrimaryConstructor primary = owner.constructor();
        Object instance;
        if (primary == null) {
            instance = mappings.assemble(shape.type(), byName);
        } else {
            Class<?>[] types = primary.constructor().getParameterTypes();
            @Nullable Object[] arguments = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                JavaProperty declared = owner.property(primary.names().get(i));
                Object value = shape.properties().stream()
                        .filter(property -> declared != null && declared.equals(property.declared()))
                        .findFirst()
                        .map(values::get)
                        .orElse(null);
                arguments[i] = value != null
                        ? value
                        : types[i].isPrimitive()
                                ? JavaTypes.zero(types[i])
                                : types[i] == Optional.class ? Optional.empty() : null;
            }
            instance = primary.call(arguments, new BitSet());
        }
        // A value that no setter took must be in the sample all the same, or its loss would not show.
        for (ObjectProperty property : primary != null ? List.<ObjectProperty>of() : shape.properties()) {
            Field field =
                    property.declared() == null ? null : property.declared().field();
            Object value = values.get(property);
            if (instance != null
                    && field != null
                    && JavaTypes.boxed(field.getType()).isInstance(value)
                    && field.trySetAccessible()) {
                Object has = field.get(instance);
                if (has == null || (field.getType().isPrimitive() && has.equals(JavaTypes.zero(field.getType())))) {
                    field.set(instance, value);
                }
            }
        }
        return instance;
    }

    private @Nullable Object value(TypeUse use) {
        ValueShape shape = use.shape();
        Class<?> raw = use.type().getRawClass();
        if (shape instanceof ObjectShape object && object.valueClass() != null) {
            return valueClass(
                    object.valueClass(),
                    Objects.requireNonNull(object.wrapped()).value());
        }
        if (shape instanceof ObjectShape object) {
            if (unusable.contains(object) || object.constraints() == null) {
                return null;
            }
            // One that is being made is absent, which ends a recursion. Wrappers are made anew, so that they differ.
            Optional<Object> known = made.get(object);
            return known == null
                            || (known.isPresent()
                                    && object.properties().size() == 1
                                    && object.properties().get(0).value().shape() instanceof ValueShape.Leaf)
                    ? object(object, -1)
                    : known.orElse(null);
        }
        if (shape instanceof ValueShape.Union union) {
            return union.cases().values().stream()
                    .map(member -> value(member.content()))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        if (shape instanceof ValueShape.Maybe maybe) {
            count++;
            return raw == Optional.class
                    ? Optional.ofNullable(value(maybe.content()))
                    : raw == OptionalInt.class
                            ? OptionalInt.of(count)
                            : raw == OptionalLong.class ? OptionalLong.of(count) : OptionalDouble.of(count);
        }
        if (shape instanceof ValueShape.Many many) {
            return many(raw, value(many.element()));
        }
        if (shape instanceof ValueShape.Table table) {
            Object key = value(table.key());
            Object content = value(table.content());
            Map<Object, Object> map = key == null || content == null ? Map.of() : Map.of(key, content);
            return raw.isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>(map) : null;
        }
        return shape instanceof ValueShape.FreeForm ? freeForm(raw) : leaf(JavaTypes.boxed(raw), ++count);
    }

    private @Nullable Object valueClass(ValueClass type, TypeUse use) {
        Object content = value(use);
        try {
            return content == null ? null : type.withContent(content);
        } catch (InvocationTargetException refused) {
            return null;
        }
    }

    private static @Nullable Object many(Class<?> raw, @Nullable Object element) {
        List<Object> elements = element == null ? List.of() : List.of(element);
        if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), elements.size());
            elements.forEach(only -> Array.set(array, 0, only));
            return array;
        }
        return raw.isAssignableFrom(ArrayList.class)
                ? new ArrayList<>(elements)
                : raw.isAssignableFrom(LinkedHashSet.class) ? new LinkedHashSet<>(elements) : null;
    }

    private @Nullable Object freeForm(Class<?> raw) {
        ObjectNode tree = JsonNodeFactory.instance.objectNode().put("a", ++count);
        return raw == Object.class ? Map.of("a", count) : raw.isInstance(tree) ? tree : null;
    }

    private static @Nullable Object leaf(Class<?> type, int n) {
        if (type.isEnum()) {
            Object[] constants = type.getEnumConstants();
            return constants.length == 0 ? null : constants[constants.length == 1 ? 0 : 1 + n % (constants.length - 1)];
        }
        OffsetDateTime time = START.plusDays(n).plusMinutes(n);
        return switch (JavaTypes.isJdk(type) || type.isArray() ? type.getSimpleName() : "") {
            case "String" -> "text" + n;
            case "Boolean" -> true;
            case "Character" -> (char) ('a' + n % 26);
            case "Byte" -> (byte) (1 + n % 100);
            case "Short" -> (short) n;
            case "Integer" -> n;
            case "Long" -> (long) n;
            case "Float" -> n + 0.5f;
            case "Double" -> n + 0.25;
            case "BigInteger" -> BigInteger.valueOf(n);
            case "BigDecimal" -> BigDecimal.valueOf(n * 100L + 50, 2);
            case "byte[]" -> new byte[] {1, (byte) n};
            case "UUID" -> new UUID(1, n);
            case "URI" -> URI.create("urn:sample:" + n);
            case "Currency" -> Currency.getInstance("EUR");
            case "Instant" -> time.toInstant();
            case "OffsetDateTime" -> time;
            case "ZonedDateTime" -> time.toZonedDateTime();
            case "LocalDateTime" -> time.toLocalDateTime();
            case "LocalDate" -> time.toLocalDate();
            case "LocalTime" -> time.toLocalTime();
            case "OffsetTime" -> time.toOffsetTime();
            case "YearMonth" -> YearMonth.from(time);
            case "Year" -> Year.from(time);
            case "ZoneId" -> ZoneId.of("Europe/Paris");
            case "Duration" -> Duration.ofDays(n);
            case "Period" -> Period.ofDays(n);
            case "Date" -> type == Date.class ? Date.from(time.toInstant()) : null;
            default -> null;
        };
    }
}
