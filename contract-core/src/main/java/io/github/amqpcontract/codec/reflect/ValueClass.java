package io.github.amqpcontract.codec.reflect;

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

/**
 * A Kotlin value class. A value of it has three forms: an instance, as in a list; the bare value to which the compiler
 * unboxes it in a property; and its content, which is what travels. The last two differ for a {@code Duration}, for an
 * unsigned number, and for a class that holds another value class. Immutable.
 */
public final class ValueClass {
    private record Unsigned(int bits, Class<? extends Number> content) {}

    private static final String DURATION = "kotlin.time.Duration";

    private static final Map<String, Unsigned> UNSIGNED = Map.of(
            "kotlin.UByte", new Unsigned(Byte.SIZE, Short.class),
            "kotlin.UShort", new Unsigned(Short.SIZE, Integer.class),
            "kotlin.UInt", new Unsigned(Integer.SIZE, Long.class),
            "kotlin.ULong", new Unsigned(Long.SIZE, BigInteger.class));

    private static final ClassValue<Optional<ValueClass>> OF_CLASS = new ClassValue<>() {
        @Override
        protected Optional<ValueClass> computeValue(Class<?> type) {
            return Optional.of(type)
                    .filter(KotlinMetadata::isOn)
                    .flatMap(kotlin -> method(type, "unbox-impl"))
                    .map(unbox -> new ValueClass(type, unbox));
        }
    };

    private final Class<?> type;
    private final Field field;
    private final Method unbox;
    private final Method box;
    private final Method constructor;
    private final @Nullable Unsigned unsigned;
    private final @Nullable KotlinDurations durations;

    private ValueClass(Class<?> type, Method unbox) {
        this.type = type;
        this.field = JavaTypes.instanceFields(type).get(0);
        this.unbox = unbox;
        this.box = method(type, "box-impl", field.getType()).orElseThrow();
        this.constructor = method(type, "constructor-impl", field.getType()).orElseThrow();
        this.unsigned = UNSIGNED.get(type.getName());
        this.durations = type.getName().equals(DURATION) ? new KotlinDurations(type) : null;
    }

    /** Null for any other class. */
    public static @Nullable ValueClass of(Class<?> type) {
        return JavaTypes.isJdk(type) ? null : OF_CLASS.get(type).orElse(null);
    }

    private static Optional<Method> method(Class<?> type, String name, Class<?>... parameters) {
        try {
            Method method = type.getDeclaredMethod(name, parameters);
            method.trySetAccessible();
            return Optional.of(method);
        } catch (NoSuchMethodException none) {
            return Optional.empty();
        }
    }

    public Class<?> type() {
        return type;
    }

    /** Its one property. */
    public JavaProperty property() {
        return Objects.requireNonNull(JavaClass.of(type).property(field.getName()));
    }

    /** Gives the bare value of an instance. */
    public Method accessor() {
        return unbox;
    }

    /** The method that stands for its constructor, and has the annotations of its parameter. */
    Method constructor() {
        return constructor;
    }

    public boolean isDuration() {
        return durations != null;
    }

    /** The largest value of an unsigned type; null for any other. */
    public @Nullable BigInteger maximum() {
        return unsigned == null
                ? null
                : BigInteger.ONE.shiftLeft(unsigned.bits()).subtract(BigInteger.ONE);
    }

    /** Whether its bare value is a code for its content, and so means nothing to a constraint. */
    public boolean isCoded() {
        return durations != null || unsigned != null;
    }

    /** This class and, in turn, each value class that it holds. */
    public Stream<ValueClass> layers() {
        return Stream.iterate(this, Objects::nonNull, ValueClass::inner);
    }

    private @Nullable ValueClass inner() {
        return contentType() instanceof Class<?> content ? of(content) : null;
    }

    /** The type of its content; never a primitive. */
    public Type contentType() {
        if (isCoded()) {
            return unsigned == null ? Duration.class : unsigned.content();
        }
        ValueClass held = property().unboxed();
        return held != null
                ? held.type
                : field.getType().isPrimitive() ? JavaTypes.boxed(field.getType()) : field.getGenericType();
    }

    /** The type of the content of its innermost layer. */
    public Type travelsAs() {
        return layers().reduce((outer, inner) -> inner).orElseThrow().contentType();
    }

    /** The instance for a bare value. No {@code init} block runs. */
    public Object box(Object bare) {
        return Objects.requireNonNull(call(box, null, bare));
    }

    public @Nullable Object unbox(Object instance) {
        return call(unbox, instance);
    }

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

    /**
     * Makes an instance as Kotlin's own code would. The content of an unsigned type must be within its range.
     *
     * @throws InvocationTargetException with what its {@code init} block threw
     */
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
