package io.github.amqpcontract.codec.reflect;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the properties of one class. Used once. */
final class PropertyScan {
    private static final Pattern GETTER = Pattern.compile("(?:get|is)([^-$]+)(?:[-$].*)?");

    private final Class<?> type;
    private final @Nullable PrimaryConstructor constructor;
    private final List<Method> getters;
    private final Map<String, KotlinMetadata.Declared> inKotlin = new HashMap<>();
    private final Map<String, JavaProperty> found = new LinkedHashMap<>();

    /** An instance, or a builder, that has been given nothing. Its fields show the defaults. */
    private final @Nullable Object untouched;

    PropertyScan(Class<?> type, @Nullable KotlinMetadata kotlin, @Nullable PrimaryConstructor constructor) {
        this.type = type;
        this.constructor = constructor;
        this.getters = JavaTypes.ancestors(type).stream()
                .filter(ancestor -> !JavaTypes.isJdk(ancestor))
                .flatMap(ancestor ->
                        Stream.of(ancestor.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.getParameterCount() == 0 && method.getReturnType() != void.class)
                .filter(method -> !method.isSynthetic() && !Modifier.isStatic(method.getModifiers()))
                .toList();
        for (Class<?> ancestor : JavaTypes.ancestors(type)) {
            KotlinMetadata.of(ancestor)
                    .ifPresent(metadata -> metadata.properties().forEach(inKotlin::putIfAbsent));
        }
        if (kotlin != null && constructor != null) {
            kotlin.parameters().orElseThrow().forEach(parameter -> inKotlin.put(parameter.name(), parameter));
        }
        this.untouched = type.isRecord() || constructor != null ? null : untouched(type);
    }

    Map<String, JavaProperty> properties() {
        for (Field field : JavaTypes.instanceFields(type)) {
            add(field.getName(), field.getType(), field, getter(field.getName()));
        }
        if (!type.isRecord()) {
            Set<String> taken = new HashSet<>();
            found.values().stream()
                    .map(JavaProperty::getter)
                    .filter(Objects::nonNull)
                    .forEach(getter -> taken.add(getter.getName()));
            for (Method getter : getters) {
                Matcher stem = GETTER.matcher(getter.getName());
                boolean named = stem.matches();
                if ((named || getter.isAnnotationPresent(JsonProperty.class)) && taken.add(getter.getName())) {
                    String name = !named || inKotlin.containsKey(getter.getName())
                            ? getter.getName()
                            : Character.toLowerCase(stem.group(1).charAt(0))
                                    + stem.group(1).substring(1);
                    if (!found.containsKey(name)) {
                        add(name, getter.getReturnType(), null, getter);
                    }
                }
            }
        }
        return Collections.unmodifiableMap(found);
    }

    private @Nullable Method getter(String name) {
        Optional<Method> same = getters.stream()
                .filter(method ->
                        method.getName().equals(name) || method.getName().startsWith(name + "-"))
                .findFirst();
        if (type.isRecord()) {
            return same.orElse(null);
        }
        return getters.stream()
                .filter(method -> {
                    Matcher stem = GETTER.matcher(method.getName());
                    return stem.matches() && stem.group(1).equalsIgnoreCase(name);
                })
                .findFirst()
                .or(() -> same)
                .orElse(null);
    }

    private void add(String name, Class<?> raw, @Nullable Field field, @Nullable Method getter) {
        List<AnnotatedElement> places = new ArrayList<>();
        Nullness nullness = Nullness.NEVER;
        if (type.isRecord()) {
            Stream.of(type.getRecordComponents())
                    .filter(component -> component.getName().equals(name))
                    .forEach(places::add);
        }
        if (getter != null) {
            places.add(getter);
            nullness = nullness.or(Nullness.of(getter.getAnnotatedReturnType()));
        }
        if (field != null) {
            places.add(field);
            nullness = nullness.or(Nullness.of(field.getAnnotatedType()));
        }
        nullness = nullness.or(new Nullness(places.stream().anyMatch(Nullness::isMarked), List.of()));
        int parameter = constructor == null ? -1 : constructor.names().indexOf(name);
        if (constructor != null && parameter >= 0) {
            places.add(constructor.constructor().getParameters()[parameter]);
        }
        KotlinMetadata.Declared kotlin = inKotlin.get(name);
        if (kotlin != null) {
            nullness = nullness.or(kotlin.nullness());
        }
        boolean hasDefault =
                (kotlin != null && untouched == null) ? kotlin.initialized() : hasInitialValue(name, kotlin != null);
        found.put(
                name,
                new JavaProperty(
                        name,
                        raw,
                        field,
                        getter,
                        List.copyOf(places),
                        raw.isPrimitive() ? Nullness.NEVER : nullness,
                        hasDefault,
                        kotlin == null ? null : unboxed(kotlin.className(), raw)));
    }

    private @Nullable ValueClass unboxed(String declared, Class<?> raw) {
        try {
            return declared.isEmpty() || declared.equals(raw.getName())
                    ? null
                    : ValueClass.of(Class.forName(declared, false, type.getClassLoader()));
        } catch (ClassNotFoundException onlyKotlinHasIt) {
            return null;
        }
    }

    /** In Java, a field that was given zero or false cannot be told from one that was given nothing. */
    private boolean hasInitialValue(String name, boolean zeroCounts) {
        // Lombok moves the initializer of a @Builder.Default into a method.
        boolean lombok = JavaTypes.ancestors(type).stream()
                .flatMap(ancestor -> Stream.of(ancestor.getDeclaredMethods()))
                .anyMatch(method -> method.getName().equals("$default$" + name));
        return lombok
                || (untouched != null
                        && JavaTypes.instanceFields(untouched.getClass()).stream()
                                .filter(field -> field.getName().equals(name) && field.trySetAccessible())
                                .anyMatch(field -> {
                                    Object value = JavaTypes.read(field, untouched);
                                    return field.getType().isPrimitive()
                                            ? (zeroCounts || !Objects.equals(JavaTypes.zero(field.getType()), value))
                                            : !JavaTypes.isAbsent(value);
                                }));
    }

    static @Nullable Object untouched(Class<?> type) {
        JsonDeserialize reading = type.getAnnotation(JsonDeserialize.class);
        Class<?> blank = reading == null || reading.builder() == Void.class ? type : reading.builder();
        try {
            Constructor<?> constructor = blank.getDeclaredConstructor();
            return constructor.trySetAccessible() ? constructor.newInstance() : null;
        } catch (ReflectiveOperationException none) {
            return null;
        }
    }
}
