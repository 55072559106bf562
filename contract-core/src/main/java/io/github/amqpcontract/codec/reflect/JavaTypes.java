package io.github.amqpcontract.codec.reflect;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.validator.HibernateValidator;
import org.jspecify.annotations.Nullable;

/** What reflection says about single types. */
public final class JavaTypes {
    private static final Set<Class<?>> OPTIONALS =
            Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    private JavaTypes() {}

    public static boolean isOptional(Class<?> type) {
        return OPTIONALS.contains(type);
    }

    public static boolean isJdk(Class<?> type) {
        return type.isPrimitive() || type.getName().startsWith("java.");
    }

    /** Passes our access to a type's package on to Jackson and the validator. False if we have none. */
    public static boolean open(Class<?> type) {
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

    /** Lends our access to a member to contract-kotlin, to which users do not open their packages. */
    public static void makeAccessible(AccessibleObject member) {
        member.trySetAccessible();
    }

    public static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    /** The value that a field of this primitive type starts with. */
    public static Object zero(Class<?> primitive) {
        return Array.get(Array.newInstance(primitive, 1), 0);
    }

    public static boolean isNumberOrBoolean(Class<?> type) {
        Class<?> boxed = boxed(type);
        return boxed == Boolean.class
                || (isJdk(boxed) && Number.class.isAssignableFrom(boxed))
                || (isOptional(type) && type != Optional.class);
    }

    /** The type, and every class and interface above it. */
    public static Set<Class<?>> ancestors(Class<?> type) {
        Set<Class<?>> found = new LinkedHashSet<>(List.of(type));
        if (type.getSuperclass() != null) {
            found.addAll(ancestors(type.getSuperclass()));
        }
        for (Class<?> implemented : type.getInterfaces()) {
            found.addAll(ancestors(implemented));
        }
        return found;
    }

    public static boolean isJacksons(Class<?> type) {
        return type.getName().startsWith("com.fasterxml.jackson.");
    }

    /** What an {@code OptionalInt} or its kin holds; any other type, boxed. */
    public static Class<?> content(Class<?> type) {
        return type == OptionalInt.class
                ? Integer.class
                : type == OptionalLong.class ? Long.class : type == OptionalDouble.class ? Double.class : boxed(type);
    }

    public static boolean isAbsent(@Nullable Object value) {
        return value == null
                || (value instanceof Optional<?> optional && optional.isEmpty())
                || value.equals(OptionalInt.empty())
                || value.equals(OptionalLong.empty())
                || value.equals(OptionalDouble.empty());
    }

    /** Enums with constant bodies, and some of the JDK's value types, are sealed too. */
    public static boolean isUnion(Class<?> type) {
        return Modifier.isAbstract(type.getModifiers())
                && !type.isEnum()
                && !isJdk(type)
                && !permitted(type).isEmpty();
    }

    /** The direct subclasses of a sealed type. For a JVM before 17, Kotlin lists them only in its own metadata. */
    public static List<Class<?>> permitted(Class<?> type) {
        if (type.isSealed()) {
            return List.of(type.getPermittedSubclasses());
        }
        List<Class<?>> cases = new ArrayList<>();
        for (String name :
                KotlinMetadata.of(type).map(KotlinMetadata::sealedCases).orElse(List.of())) {
            try {
                cases.add(Class.forName(name, false, type.getClassLoader()));
            } catch (ClassNotFoundException e) {
                throw new TypeNotPresentException(name, e);
            }
        }
        return cases;
    }

    /** Whether a type, as the source spells it, uses one of this class's type variables. */
    public static boolean mentionsVariable(Type type, Class<?> of) {
        if (type instanceof ParameterizedType generic) {
            return Stream.of(generic.getActualTypeArguments()).anyMatch(argument -> mentionsVariable(argument, of));
        }
        if (type instanceof GenericArrayType array) {
            return mentionsVariable(array.getGenericComponentType(), of);
        }
        return type instanceof TypeVariable<?> variable
                && variable.getGenericDeclaration().equals(of);
    }

    /** The fields that hold an instance's state, in the order of their declaration, a superclass's first. */
    public static List<Field> instanceFields(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        List<Field> fields = new ArrayList<>(parent == null || isJdk(parent) ? List.of() : instanceFields(parent));
        Stream.of(type.getDeclaredFields())
                .filter(field -> !field.isSynthetic()
                        && !Modifier.isStatic(field.getModifiers())
                        && !Modifier.isTransient(field.getModifiers()))
                .forEach(fields::add);
        return fields;
    }

    /** Reads a field or calls a getter that has been made accessible. It takes and gives an {@code Object}. */
    public static MethodHandle getter(AccessibleObject accessor) throws IllegalAccessException {
        MethodHandle get = accessor instanceof Method method
                ? MethodHandles.lookup().unreflect(method)
                : MethodHandles.lookup().unreflectGetter((Field) accessor);
        return get.asType(MethodType.genericMethodType(1));
    }

    public static @Nullable Object read(Field field, @Nullable Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
