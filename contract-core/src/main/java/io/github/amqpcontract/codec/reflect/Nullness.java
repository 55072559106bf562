package io.github.amqpcontract.codec.reflect;

import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whether a type, as the source spells it, allows null, and whether its type arguments do. */
public record Nullness(boolean nullable, List<Nullness> arguments) {
    public static final Nullness NEVER = new Nullness(false, List.of());

    /** Of a type argument, or of an array's element at index 0. */
    public Nullness argument(int index) {
        return index < arguments.size() ? arguments.get(index) : NEVER;
    }

    Nullness or(Nullness other) {
        return new Nullness(
                nullable || other.nullable,
                IntStream.range(0, Math.max(arguments.size(), other.arguments.size()))
                        .mapToObj(index -> argument(index).or(other.argument(index)))
                        .toList());
    }

    public static Nullness of(AnnotatedType type) {
        boolean nullable = isMarked(type);
        if (type instanceof AnnotatedWildcardType wildcard) {
            return new Nullness(nullable, of(wildcard.getAnnotatedUpperBounds()[0]).arguments);
        }
        if (type instanceof AnnotatedArrayType array) {
            AnnotatedType element = array.getAnnotatedGenericComponentType();
            // Strictly, "@Nullable byte[]" speaks of the bytes, but it can only be meant of the array.
            return element.getType() instanceof Class<?> raw && raw.isPrimitive()
                    ? new Nullness(nullable || isMarked(element), List.of())
                    : new Nullness(nullable, List.of(of(element)));
        }
        return new Nullness(
                nullable,
                type instanceof AnnotatedParameterizedType generic
                        ? Stream.of(generic.getAnnotatedActualTypeArguments())
                                .map(Nullness::of)
                                .toList()
                        : List.of());
    }

    static boolean isMarked(AnnotatedElement element) {
        return Stream.of(element.getAnnotations())
                .anyMatch(annotation ->
                        annotation.annotationType().getSimpleName().equals("Nullable"));
    }
}
