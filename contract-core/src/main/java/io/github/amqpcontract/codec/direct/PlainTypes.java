package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Tells the classes whose JSON follows from their type model alone, because no annotation of Jackson's changes it. */
final class PlainTypes {
    private static final Set<Class<?>> SCALARS = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            URI.class,
            Currency.class,
            byte[].class);

    /** The annotations that change no more than names and their order, each with the one attribute that it may set. */
    private static final Map<Class<?>, String> HARMLESS = Map.of(
            JsonProperty.class, "value",
            JsonNaming.class, "value",
            JsonTypeName.class, "value",
            JsonPropertyOrder.class, "value",
            JsonPropertyDescription.class, "value",
            JsonClassDescription.class, "value",
            JsonIgnoreProperties.class, "ignoreUnknown");

    private PlainTypes() {}

    /** Whether reading one runs none of the user's code. */
    static boolean isScalar(Class<?> boxed) {
        return SCALARS.contains(boxed)
                || boxed.getPackageName().equals("java.time")
                || (boxed.isEnum() && isPlain(boxed));
    }

    static boolean isPlain(Class<?> type) {
        return JavaTypes.ancestors(type).stream()
                .filter(ancestor -> !JavaTypes.isJdk(ancestor))
                .flatMap(PlainTypes::places)
                .flatMap(place -> Stream.of(place.getAnnotations()))
                .allMatch(PlainTypes::isHarmless);
    }

    private static Stream<AnnotatedElement> places(Class<?> type) {
        List<AnnotatedElement> places = new ArrayList<>(List.of(type));
        Collections.addAll(places, type.getDeclaredFields());
        List<Executable> executables = new ArrayList<>(List.of(type.getDeclaredConstructors()));
        Collections.addAll(executables, type.getDeclaredMethods());
        for (Executable executable : executables) {
            places.add(executable);
            Collections.addAll(places, executable.getParameters());
        }
        return places.stream();
    }

    private static boolean isHarmless(Annotation annotation) {
        Class<? extends Annotation> kind = annotation.annotationType();
        String free = HARMLESS.get(kind);
        if (free == null) {
            return !JavaTypes.isJacksons(kind)
                    && !kind.isAnnotationPresent(JacksonAnnotationsInside.class)
                    && !kind.getPackageName().equals("java.beans");
        }
        try {
            for (Method attribute : kind.getDeclaredMethods()) {
                if (!attribute.getName().equals(free)
                        && !Objects.deepEquals(attribute.invoke(annotation), attribute.getDefaultValue())) {
                    return false;
                }
            }
            return true;
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
