package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import jakarta.validation.metadata.ContainerDescriptor;
import jakarta.validation.metadata.ElementDescriptor;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One use of a type: as a message, a member, or an element of one.
 *
 * @param property the member that it is in, whose Jackson annotations apply
 * @param written the type as the source spells it, for {@code @Nullable}
 * @param rules its constraints, if it has any
 */
record TypeUse(
        JavaType type,
        @Nullable BeanProperty property,
        @Nullable AnnotatedType written,
        @Nullable ElementDescriptor rules) {
    private static final Set<Class<?>> OPTIONALS =
            Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    static TypeUse of(JavaType type) {
        return new TypeUse(type, null, null, null);
    }

    /** The place of a container's type argument. */
    TypeUse argument(int index, JavaType content) {
        ElementDescriptor inner = rules instanceof ContainerDescriptor container
                ? container.getConstrainedContainerElementTypes().stream()
                        .filter(element -> Objects.equals(element.getTypeArgumentIndex(), index))
                        .findFirst()
                        .orElse(null)
                : null;
        return new TypeUse(content, property, argument(written, index), inner);
    }

    boolean mayBeAbsent() {
        return OPTIONALS.contains(type.getRawClass())
                || (!type.isPrimitive() && saysNullable(written))
                || (type.isArrayType() && type.getContentType().isPrimitive() && saysNullable(argument(written, 0)));
    }

    static boolean saysNullable(@Nullable AnnotatedElement element) {
        return element != null
                && Stream.of(element.getAnnotations())
                        .anyMatch(
                                found -> found.annotationType().getSimpleName().equals("Nullable"));
    }

    private static @Nullable AnnotatedType argument(@Nullable AnnotatedType type, int index) {
        if (type instanceof AnnotatedWildcardType wildcard) {
            return argument(wildcard.getAnnotatedUpperBounds()[0], index);
        }
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            return index < arguments.length ? arguments[index] : null;
        }
        return type instanceof AnnotatedArrayType array ? array.getAnnotatedGenericComponentType() : null;
    }
}
