package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import io.github.amqpcontract.Header;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.hibernate.validator.HibernateValidator;
import org.jspecify.annotations.Nullable;

/** What reflection says about types, records and their components. */
final class JavaTypes {
    private static final Set<Class<?>> OPTIONALS =
            Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    private JavaTypes() {}

    /** The component that a parameter of the canonical constructor fills. */
    static @Nullable RecordComponent of(AnnotatedParameter parameter) {
        RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
        boolean canonical = components != null
                && parameter.getMember() instanceof Constructor<?> constructor
                && Arrays.equals(
                        constructor.getParameterTypes(),
                        Arrays.stream(components).map(RecordComponent::getType).toArray());
        return canonical ? components[parameter.getIndex()] : null;
    }

    static @Nullable RecordComponent named(Class<?> type, String name) {
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                if (component.getName().equals(name)) {
                    return component;
                }
            }
        }
        return null;
    }

    static boolean isHeader(Class<?> type, String name) {
        RecordComponent component = named(type, name);
        return component != null && component.isAnnotationPresent(Header.class);
    }

    static Field field(RecordComponent component) {
        try {
            return component.getDeclaringRecord().getDeclaredField(component.getName());
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isOptional(Class<?> type) {
        return OPTIONALS.contains(type);
    }

    static boolean mayBeAbsent(RecordComponent component) {
        return isOptional(component.getType()) || isNullable(component);
    }

    /** The compiler puts an annotation wherever its targets allow, so each place is looked at. */
    static boolean isNullable(RecordComponent component) {
        return !component.getType().isPrimitive()
                && (saysNullable(component)
                        || saysNullable(component.getAnnotatedType())
                        || saysNullable(component.getAccessor())
                        || saysNullable(field(component))
                        || isNullablePrimitiveArray(component.getAnnotatedType()));
    }

    /** {@code @Nullable byte[]} speaks of the bytes, strictly, but can only be meant of the array. */
    private static boolean isNullablePrimitiveArray(AnnotatedType type) {
        return type instanceof AnnotatedArrayType array
                && array.getAnnotatedGenericComponentType().getType() instanceof Class<?> element
                && element.isPrimitive()
                && saysNullable(array.getAnnotatedGenericComponentType());
    }

    static boolean saysNullable(@Nullable AnnotatedElement element) {
        if (element != null) {
            for (Annotation annotation : element.getAnnotations()) {
                if (annotation.annotationType().getSimpleName().equals("Nullable")) {
                    return true;
                }
            }
        }
        return false;
    }

    static boolean isJdk(Class<?> type) {
        return type.isPrimitive() || type.getName().startsWith("java.");
    }

    /** Passes our access to a type's package on to Jackson and the validator. False if we have none. */
    static boolean open(Class<?> type) {
        Module home = type.getModule();
        String name = type.getPackageName();
        if (!home.isOpen(name, JavaTypes.class.getModule())) {
            return false;
        }
        if (!home.isOpen(name)) {
            home.addOpens(name, ObjectMapper.class.getModule());
            home.addOpens(name, HibernateValidator.class.getModule());
        }
        return true;
    }

    static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    /** The value that a field of this primitive type starts with. */
    static Object zero(Class<?> primitive) {
        return Array.get(Array.newInstance(primitive, 1), 0);
    }

    static boolean isNumberOrBoolean(Class<?> type) {
        Class<?> boxed = boxed(type);
        return boxed == Boolean.class
                || (isJdk(boxed) && Number.class.isAssignableFrom(boxed))
                || (isOptional(type) && type != Optional.class);
    }

    /** The type, and every class and interface above it. */
    static Set<Class<?>> ancestors(Class<?> type) {
        Set<Class<?>> found = new LinkedHashSet<>(List.of(type));
        if (type.getSuperclass() != null) {
            found.addAll(ancestors(type.getSuperclass()));
        }
        for (Class<?> implemented : type.getInterfaces()) {
            found.addAll(ancestors(implemented));
        }
        return found;
    }
}
