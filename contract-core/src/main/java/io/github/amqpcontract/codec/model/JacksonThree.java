package io.github.amqpcontract.codec.model;

import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds annotations of Jackson 3, whose packages start with {@code tools.jackson}. Jackson 2 does not see them. */
final class JacksonThree {
    private JacksonThree() {}

    static List<String> ignoredAnnotations(Class<?> type) {
        List<String> warnings = new ArrayList<>();
        if (!JavaTypes.isJdk(type)) {
            look(type.getSimpleName(), List.of(type), warnings);
            for (JavaProperty property : JavaClass.of(type).properties()) {
                look(type.getSimpleName() + "." + property.name(), property.places(), warnings);
            }
        }
        return warnings;
    }

    private static void look(String where, List<AnnotatedElement> places, List<String> warnings) {
        Set<String> names = new TreeSet<>();
        places.forEach(place -> Stream.of(place.getAnnotations())
                .forEach(found -> names.add(found.annotationType().getName())));
        for (String name : names) {
            String twin = name.replaceFirst("^tools\\.jackson\\.", "com.fasterxml.jackson.");
            if (!names.contains(twin)) {
                warnings.add(where + ": @" + name + " belongs to Jackson 3, and has no effect on messages. Add its"
                        + " counterpart from com.fasterxml.jackson, which both versions can live with.");
            }
        }
    }
}
