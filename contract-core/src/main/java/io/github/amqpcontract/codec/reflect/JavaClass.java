package io.github.amqpcontract.codec.reflect;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A class's properties, and how an instance is made from them. Records, Kotlin classes, Lombok's classes and beans all
 * look alike from here on. Immutable, and examined once.
 */
public final class JavaClass {
    private static final ClassValue<JavaClass> OF_CLASS = new ClassValue<>() {
        @Override
        protected JavaClass computeValue(Class<?> type) {
            return new JavaClass(type);
        }
    };

    private static final Pattern ACCESSOR = Pattern.compile("(?:get|set|is|with)([^-$]+).*");

    private final Class<?> type;
    private final @Nullable KotlinMetadata kotlin;
    private final @Nullable PrimaryConstructor constructor;
    private final Map<String, JavaProperty> properties;

    private JavaClass(Class<?> type) {
        this.type = type;
        boolean users = !JavaTypes.isJdk(type)
                && !type.isArray()
                && !Enum.class.isAssignableFrom(type)
                && !JavaTypes.isJacksons(type);
        this.kotlin = users ? KotlinMetadata.of(type).orElse(null) : null;
        this.constructor = users ? PrimaryConstructor.find(type, kotlin) : null;
        this.properties = users ? new PropertyScan(type, kotlin, constructor).properties() : Map.of();
    }

    public static JavaClass of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    /** The method with which a builder makes its object; null if the class has none. */
    public static @Nullable Method buildMethod(Class<?> builder) {
        JsonPOJOBuilder options = builder.getAnnotation(JsonPOJOBuilder.class);
        String name = options == null ? "build" : options.buildMethodName();
        return JavaTypes.ancestors(builder).stream()
                .flatMap(ancestor -> Stream.of(ancestor.getDeclaredMethods()))
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == 0)
                .filter(method -> !method.isBridge() && !Modifier.isStatic(method.getModifiers()))
                .findFirst()
                .orElse(null);
    }

    /** The property that a field, getter, setter, parameter or builder's method stands for. */
    public static @Nullable JavaProperty propertyOf(@Nullable Annotated annotated) {
        if (!(annotated instanceof AnnotatedMember member) || member.getMember() == null) {
            return null;
        }
        Class<?> owner = member.getDeclaringClass();
        boolean takesValue = member instanceof AnnotatedMethod method && method.getParameterCount() == 1;
        Method build = takesValue ? buildMethod(owner) : null;
        JavaProperty built = build == null ? null : of(build.getReturnType()).property(member);
        return built != null ? built : of(owner).property(member);
    }

    public @Nullable JavaProperty property(AnnotatedMember member) {
        if (member instanceof AnnotatedParameter parameter) {
            if (constructor != null && constructor.constructor().equals(parameter.getMember())) {
                return properties.get(constructor.names().get(parameter.getIndex()));
            }
            return parameterOfCreator(parameter);
        }
        JavaProperty same = properties.get(member.getName());
        if (same != null
                || !(member instanceof AnnotatedMethod method)
                || (type.isRecord() && method.getParameterCount() > 0)) {
            return same;
        }
        if (method.getParameterCount() == 0) {
            return properties.values().stream()
                    .filter(property -> property.getter() != null
                            && property.getter().getName().equals(method.getName()))
                    .findFirst()
                    .orElse(null);
        }
        Matcher accessor = ACCESSOR.matcher(method.getName());
        return accessor.matches() ? byStem(accessor.group(1)) : null;
    }

    private @Nullable JavaProperty parameterOfCreator(AnnotatedParameter parameter) {
        JsonProperty named = parameter.getAnnotation(JsonProperty.class);
        if (named == null) {
            return null;
        }
        for (JavaProperty property : properties.values()) {
            JsonProperty own = property.annotation(JsonProperty.class);
            if (own != null && own.value().equals(named.value())) {
                return property;
            }
        }
        return properties.get(named.value());
    }

    /** The property of {@code setGift}, be it called {@code gift} or {@code isGift}. */
    private @Nullable JavaProperty byStem(String stem) {
        return Stream.of(stem, "is" + stem)
                .flatMap(name -> properties.values().stream()
                        .filter(property -> property.name().equalsIgnoreCase(name)))
                .findFirst()
                .orElse(null);
    }

    public @Nullable JavaProperty property(String name) {
        return properties.get(name);
    }

    /** In the order of their declaration, but a superclass's come first. */
    public Collection<JavaProperty> properties() {
        return properties.values();
    }

    /** Null for a class that is built by setters, a builder or a creator of its own. */
    public @Nullable PrimaryConstructor constructor() {
        return constructor;
    }

    public boolean isKotlin() {
        return kotlin != null;
    }

    /** Those of a property's annotations that Kotlin put only on a constructor which nothing here calls or validates. */
    public List<Annotation> hiddenAnnotations(JavaProperty property) {
        ValueClass own = ValueClass.of(type);
        Executable hidden = own != null ? own.constructor() : constructor == null ? null : constructor.publicTwin();
        int index = constructor == null ? 0 : constructor.names().indexOf(property.name());
        return hidden == null || index < 0
                ? List.of()
                : Stream.of(hidden.getParameterAnnotations()[index])
                        .filter(annotation -> property.annotation(annotation.annotationType()) == null)
                        .toList();
    }

    /** Whether its declaration alone says what it needs. Any other class may fill a missing value in, by code. */
    public boolean isDeclarative() {
        return type.isRecord() || kotlin != null;
    }

    /** The instance of a Kotlin {@code object}; null for any other class. */
    public @Nullable Object singleton() {
        try {
            return kotlin != null && kotlin.singleton()
                    ? JavaTypes.read(type.getDeclaredField("INSTANCE"), null)
                    : null;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether a reader would give this absent property of the instance some other value, were it left out. */
    public boolean wouldFillIn(JavaProperty property, Object instance) {
        if (!property.hasDefault() || property.field() == null) {
            return false;
        }
        Object untouched = withDefault(property, instance);
        return untouched == null || !JavaTypes.isAbsent(JavaTypes.read(property.field(), untouched));
    }

    /** The value that the class gives a property, beside this instance's other values; null if it cannot be seen. */
    public @Nullable Object defaultOf(JavaProperty property, @Nullable Object instance) {
        try {
            Method lombok = type.getDeclaredMethod("$default$" + property.name());
            return lombok.trySetAccessible() ? lombok.invoke(null) : null;
        } catch (ReflectiveOperationException notLomboks) {
            Object untouched = instance == null ? null : withDefault(property, instance);
            return untouched == null || property.field() == null ? null : JavaTypes.read(property.field(), untouched);
        }
    }

    private @Nullable Object withDefault(JavaProperty property, Object instance) {
        Object untouched = constructor == null
                ? PropertyScan.untouched(type)
                : constructor.copyWithDefault(property, instance, this);
        return type.isInstance(untouched) ? untouched : null;
    }
}
