package io.github.amqpcontract.sensitive;

import io.github.amqpcontract.Sensitive;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@link Sensitive} annotations of classes. */
final class SensitiveMarks {
    private SensitiveMarks() {}

    /** The names of the properties that are marked in this class, or in a class or interface above it. */
    static Set<String> names(Class<?> type) {
        return hierarchy(type)
                .flatMap(each -> Stream.<Member>concat(
                        Stream.of(each.getDeclaredFields()), Stream.of(each.getDeclaredMethods())))
                .filter(member -> ((AnnotatedElement) member).isAnnotationPresent(Sensitive.class))
                // Kotlin adds a suffix to the getter of a value class.
                .map(member -> member.getName().replaceFirst("[-$].*", ""))
                .flatMap(name -> Stream.of(name, name.replaceFirst("^(get|set|is)(?=\\p{Lu})", "")))
                .map(SensitivePaths::folded)
                .collect(Collectors.toSet());
    }

    /** Whether anything is marked in the type or in those of its fields. It is for types whose JSON is not known. */
    static boolean areWithin(Type type, Set<Object> seen) {
        if (!seen.add(type)) {
            return false;
        }
        Stream<? extends Type> inside = Stream.empty();
        if (type instanceof Class<?> raw) {
            if (!names(raw).isEmpty()) {
                return true;
            }
            inside = Stream.concat(
                    fieldTypes(raw), raw.isSealed() ? cases(raw) : Stream.ofNullable(raw.componentType()));
        } else if (type instanceof ParameterizedType generic) {
            inside = Stream.concat(Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()));
        } else if (type instanceof WildcardType wildcard) {
            inside = Stream.of(wildcard.getUpperBounds());
        } else if (type instanceof GenericArrayType array) {
            inside = Stream.of(array.getGenericComponentType());
        }
        return inside.anyMatch(each -> areWithin(each, seen));
    }

    private static Stream<Class<?>> cases(Class<?> sealed) {
        return Stream.of(sealed.getPermittedSubclasses());
    }

    private static Stream<Type> fieldTypes(Class<?> type) {
        return hierarchy(type)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field ->
                        !Modifier.isStatic(field.getModifiers()) && !Modifier.isTransient(field.getModifiers()))
                .map(field -> field.getGenericType());
    }

    /** Without the JDK's classes, which mark nothing. */
    private static Stream<Class<?>> hierarchy(Class<?> type) {
        if (type.getClassLoader() == null) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(type),
                Stream.<Class<?>>concat(
                                Stream.of(type.getInterfaces()), Stream.<Class<?>>ofNullable(type.getSuperclass()))
                        .flatMap(SensitiveMarks::hierarchy));
    }
}
