package io.github.amqpcontract.codec.reflect;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The constructor that takes all of a class's values.
 *
 * @param names the property that each parameter fills
 * @param withDefaults Kotlin's variant of it, which also takes masks of the parameters that get their default
 * @param guessed whether only the types and the order of its parameters say which is which, as with Lombok's
 */
public record PrimaryConstructor(
        Constructor<?> constructor,
        List<String> names,
        @Nullable Constructor<?> withDefaults,
        boolean guessed) {

    static @Nullable PrimaryConstructor find(Class<?> type, @Nullable KotlinMetadata kotlin) {
        if (Modifier.isAbstract(type.getModifiers())
                || (type.isMemberClass() && !Modifier.isStatic(type.getModifiers()))) {
            return null;
        }
        if (kotlin != null) {
            return kotlin.parameters()
                    .map(parameters -> ofKotlin(type, kotlin, parameters))
                    .orElse(null);
        }
        List<Field> fields = JavaTypes.instanceFields(type);
        if (type.isRecord()) {
            List<String> names = Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getName)
                    .toList();
            return taking(type, names, false);
        }
        if (hasOwnWayIn(type)) {
            return null;
        }
        PrimaryConstructor all =
                taking(type, fields.stream().map(Field::getName).toList(), true);
        return all != null
                ? all
                : taking(
                        type,
                        fields.stream()
                                .filter(field -> Modifier.isFinal(field.getModifiers()))
                                .map(Field::getName)
                                .toList(),
                        true);
    }

    private static @Nullable PrimaryConstructor ofKotlin(
            Class<?> type, KotlinMetadata kotlin, List<KotlinMetadata.Declared> parameters) {
        // With a default and a setter for everything it is a bean, and keeps the names that a bean has in JSON.
        boolean bean = !type.isRecord()
                && Stream.of(type.getDeclaredConstructors()).anyMatch(each -> each.getParameterCount() == 0)
                && parameters.stream().allMatch(parameter -> {
                    KotlinMetadata.Declared property = kotlin.properties().get(parameter.name());
                    return parameter.initialized() && property != null && property.mutable();
                });
        return bean
                ? null
                : taking(
                        type,
                        parameters.stream().map(KotlinMetadata.Declared::name).toList(),
                        false);
    }

    /** Whether Jackson knows already how to make one. */
    private static boolean hasOwnWayIn(Class<?> type) {
        return type.isAnnotationPresent(JsonDeserialize.class)
                || isWrittenAsOneValue(type)
                || hasCreator(type)
                || Stream.of(type.getDeclaredConstructors())
                        .anyMatch(constructor -> constructor.getParameterCount() == 0
                                || Stream.of(constructor.getParameters())
                                        .anyMatch(parameter -> parameter.isAnnotationPresent(JsonProperty.class))
                                || Stream.of(constructor.getAnnotations())
                                        .anyMatch(annotation -> annotation
                                                .annotationType()
                                                .getName()
                                                .equals("java.beans.ConstructorProperties")));
    }

    /** Whether one of its constructors or factories is marked as Jackson's creator. */
    public static boolean hasCreator(Class<?> type) {
        return Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .anyMatch(creator -> creator.isAnnotationPresent(JsonCreator.class));
    }

    public static boolean isWrittenAsOneValue(Class<?> type) {
        return type.isAnnotationPresent(JsonSerialize.class)
                || JavaTypes.ancestors(type).stream()
                        .flatMap(ancestor -> Stream.<AccessibleObject>concat(
                                Stream.of(ancestor.getDeclaredFields()), Stream.of(ancestor.getDeclaredMethods())))
                        .anyMatch(member -> member.isAnnotationPresent(JsonValue.class));
    }

    /** The constructor whose parameters have the types of these fields, in this order. */
    private static @Nullable PrimaryConstructor taking(Class<?> type, List<String> names, boolean byTypesAlone) {
        Map<String, Class<?>> types = new HashMap<>();
        JavaTypes.instanceFields(type).forEach(field -> types.put(field.getName(), field.getType()));
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            Parameter[] parameters = constructor.getParameters();
            boolean named = Stream.of(parameters)
                    .allMatch(parameter -> parameter.isNamePresent() && names.contains(parameter.getName()));
            List<String> order = byTypesAlone && named
                    ? Stream.of(parameters).map(Parameter::getName).toList()
                    : names;
            if (!constructor.isSynthetic()
                    && parameters.length == names.size()
                    && IntStream.range(0, parameters.length)
                            .allMatch(i -> types.getOrDefault(order.get(i), parameters[i].getType())
                                    == parameters[i].getType())) {
                constructor.trySetAccessible();
                return new PrimaryConstructor(constructor, order, withDefaults(constructor), byTypesAlone && !named);
            }
        }
        return null;
    }

    private static @Nullable Constructor<?> withDefaults(Constructor<?> primary) {
        return variant(primary, masks(primary.getParameterCount()));
    }

    /** Kotlin makes a constructor that takes a value class private, and moves its annotations to this one. */
    @Nullable
    Constructor<?> publicTwin() {
        return variant(constructor, 0);
    }

    private static @Nullable Constructor<?> variant(Constructor<?> primary, int masks) {
        int count = primary.getParameterCount();
        for (Constructor<?> other : primary.getDeclaringClass().getDeclaredConstructors()) {
            Class<?>[] types = other.getParameterTypes();
            if (other.isSynthetic()
                    && types.length == count + masks + 1
                    && types[types.length - 1].getName().equals("kotlin.jvm.internal.DefaultConstructorMarker")
                    && Arrays.equals(Arrays.copyOf(types, count), primary.getParameterTypes())) {
                other.trySetAccessible();
                return other;
            }
        }
        return null;
    }

    private static int masks(int parameters) {
        return (parameters + Integer.SIZE - 1) / Integer.SIZE;
    }

    /** Makes an instance. Kotlin computes the parameters in {@code defaulted} itself, and ignores their arguments. */
    public Object call(@Nullable Object[] arguments, BitSet defaulted) throws ReflectiveOperationException {
        if (defaulted.isEmpty() || withDefaults == null) {
            return constructor.newInstance(arguments);
        }
        int masks = masks(arguments.length);
        long[] bits = Arrays.copyOf(defaulted.toLongArray(), masks);
        @Nullable Object[] all = Arrays.copyOf(arguments, arguments.length + masks + 1);
        for (int i = 0; i < masks; i++) {
            all[arguments.length + i] = (int) (bits[i / 2] >>> (i % 2 * Integer.SIZE));
        }
        return withDefaults.newInstance(all);
    }

    /**
     * A copy of the instance in which this property has its Kotlin default; null if none can be made. A default is code
     * that may use the other values, so there is no other way to know it.
     */
    @Nullable
    Object copyWithDefault(JavaProperty property, Object instance, JavaClass owner) {
        int index = names.indexOf(property.name());
        if (withDefaults == null || index < 0) {
            return null;
        }
        @Nullable Object[] arguments = new Object[names.size()];
        for (int i = 0; i < arguments.length; i++) {
            JavaProperty other = owner.property(names.get(i));
            if (other == null || other.field() == null) {
                return null;
            }
            arguments[i] = JavaTypes.read(other.field(), instance);
        }
        BitSet defaulted = new BitSet();
        defaulted.set(index);
        try {
            return call(arguments, defaulted);
        } catch (ReflectiveOperationException refusedByTheConstructor) {
            return null;
        }
    }
}
