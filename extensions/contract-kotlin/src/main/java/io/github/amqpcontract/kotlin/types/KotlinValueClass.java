package io.github.amqpcontract.kotlin.types;

import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches a value class through the methods that the compiler generates for it. Immutable. */
final class KotlinValueClass implements ValueClass {
    private record Unsigned(int bits, Class<? extends Number> content) {}

    private static final String DURATION = "kotlin.time.Duration";

    private static final Map<String, Unsigned> UNSIGNED = Map.of(
            "kotlin.UByte", new Unsigned(Byte.SIZE, Short.class),
            "kotlin.UShort", new Unsigned(Short.SIZE, Integer.class),
            "kotlin.UInt", new Unsigned(Integer.SIZE, Long.class),
            "kotlin.ULong", new Unsigned(Long.SIZE, BigInteger.class));

    private final Class<?> type;
    private final Field field;
    private final Method unbox;
    private final Method box;
    private final Method constructor;
    private final @Nullable Unsigned unsigned;
    private final @Nullable KotlinDurations durations;

    private KotlinValueClass(Class<?> type, Method unbox) {
        this.type = type;
        this.field = JavaTypes.instanceFields(type).get(0);
        this.unbox = unbox;
        this.box = method(type, "box-impl", field.getType()).orElseThrow();
        this.constructor = method(type, "constructor-impl", field.getType()).orElseThrow();
        this.unsigned = UNSIGNED.get(type.getName());
        this.durations = type.getName().equals(DURATION) ? new KotlinDurations(type) : null;
    }

    /** Null for any other class. */
    static @Nullable ValueClass describe(Class<?> type) {
        return method(type, "unbox-impl")
                .map(unbox -> new KotlinValueClass(type, unbox))
                .orElse(null);
    }

    private static Optional<Method> method(Class<?> type, String name, Class<?>... parameters) {
        try {
            Method method = type.getDeclaredMethod(name, parameters);
            JavaTypes.makeAccessible(method);
            return Optional.of(method);
        } catch (NoSuchMethodException none) {
            return Optional.empty();
        }
    }

    @Override
    public Class<?> type() {
        return type;
    }

    @Override
    public JavaProperty property() {
        return Objects.requireNonNull(JavaClass.of(type).property(field.getName()));
    }

    @Override
    public Method accessor() {
        return unbox;
    }

    @Override
    public Method constructor() {
        return constructor;
    }

    @Override
    public boolean isDuration() {
        return durations != null;
    }

    @Override
    public @Nullable BigInteger maximum() {
        return unsigned == null
                ? null
                : BigInteger.ONE.shiftLeft(unsigned.bits()).subtract(BigInteger.ONE);
    }

    @Override
    public boolean isCoded() {
        return durations != null || unsigned != null;
    }

    @Override
    public Stream<ValueClass> layers() {
        return Stream.<ValueClass>iterate(this, Objects::nonNull, KotlinValueClass::inner);
    }

    private static @Nullable ValueClass inner(ValueClass outer) {
        return outer.contentType() instanceof Class<?> content ? ValueClass.of(content) : null;
    }

    @Override
    public Type contentType() {
        if (isCoded()) {
            return unsigned == null ? Duration.class : unsigned.content();
        }
        ValueClass held = property().unboxed();
        return held != null
                ? held.type()
                : field.getType().isPrimitive() ? JavaTypes.boxed(field.getType()) : field.getGenericType();
    }

    @Override
    public Type travelsAs() {
        return layers().reduce((outer, inner) -> inner).orElseThrow().contentType();
    }

    @Override
    public Object box(Object bare) {
        return Objects.requireNonNull(call(box, null, bare));
    }

    @Override
    public @Nullable Object unbox(Object instance) {
        return call(unbox, instance);
    }

    @Override
    public @Nullable Object content(Object instance) {
        Object bare = unbox(instance);
        if (bare == null) {
            return null;
        }
        if (durations != null) {
            return durations.toJava(bare);
        }
        if (unsigned != null) {
            return as(
                    unsigned.content(),
                    BigInteger.valueOf(((Number) bare).longValue()).and(maximum()));
        }
        ValueClass held = property().unboxed();
        return held == null ? bare : held.box(bare);
    }

    @Override
    public Object withContent(Object content) throws InvocationTargetException {
        if (durations != null) {
            return box(durations.fromJava((Duration) content));
        }
        if (unsigned != null) {
            return box(as(JavaTypes.boxed(field.getType()), (Number) content));
        }
        ValueClass held = property().unboxed();
        try {
            return box(constructor.invoke(null, held == null ? content : held.unbox(content)));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public JsonDeserializer<?> reader(boolean unboxed) {
        return new ValueClassReader(this, unboxed, null);
    }

    @Override
    public JsonSerializer<?> writer(boolean unboxed) {
        return new ValueClassWriter(this, unboxed, null);
    }

    @Override
    public KeyDeserializer keyReader() {
        return ValueClassReader.ofKeys(this);
    }

    @Override
    public JsonSerializer<?> keyWriter() {
        return ValueClassWriter.ofKeys(this);
    }

    private static Number as(Class<?> type, Number number) {
        return switch (type.getSimpleName()) {
            case "Byte" -> Byte.valueOf(number.byteValue());
            case "Short" -> Short.valueOf(number.shortValue());
            case "Integer" -> Integer.valueOf(number.intValue());
            case "Long" -> Long.valueOf(number.longValue());
            default -> number;
        };
    }

    /** For a method that runs none of the user's code. */
    static @Nullable Object call(Method method, @Nullable Object owner, Object... arguments) {
        try {
            return method.invoke(owner, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
