package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedConstructor;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What holds without a Jackson annotation: sealed types name their case, headers are not read from the body, and a
 * Kotlin or Lombok class is made by the constructor that takes all its values.
 */
final class JsonConventions extends JacksonAnnotationIntrospector {
    private static final JsonTypeInfo.Value BY_SIMPLE_NAME =
            JsonTypeInfo.Value.from(Tagged.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    private interface Tagged {}

    private final transient Predicate<Class<?>> hasSerializerFromModule;
    private final transient Function<JavaProperty, @Nullable ValueClass> unboxedIn;

    JsonConventions(
            Predicate<Class<?>> hasSerializerFromModule, Function<JavaProperty, @Nullable ValueClass> unboxedIn) {
        this.unboxedIn = unboxedIn;
        this.hasSerializerFromModule = hasSerializerFromModule;
    }

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        JsonTypeInfo.Value own = super.findPolymorphicTypeInfo(config, annotated);
        boolean bare = own == null
                && annotated instanceof AnnotatedClass
                && JavaTypes.isUnion(annotated.getRawType())
                && findDeserializer(annotated) == null;
        return bare ? BY_SIMPLE_NAME : own;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
        List<NamedType> listed = super.findSubtypes(annotated);
        if (!(annotated instanceof AnnotatedClass) || !JavaTypes.isUnion(annotated.getRawType())) {
            return listed;
        }
        List<NamedType> cases = new ArrayList<>(Objects.requireNonNullElse(listed, List.of()));
        addCases(annotated.getRawType(), cases);
        return cases;
    }

    private static void addCases(Class<?> type, List<NamedType> cases) {
        if (JavaTypes.isUnion(type)) {
            JavaTypes.permitted(type).forEach(permitted -> addCases(permitted, cases));
        } else if (cases.stream().noneMatch(known -> known.getType() == type)) {
            cases.add(new NamedType(type));
        }
    }

    @Override
    public JsonCreator.@Nullable Mode findCreatorAnnotation(MapperConfig<?> config, Annotated annotated) {
        JsonCreator.Mode own = super.findCreatorAnnotation(config, annotated);
        if (own != null
                || !(annotated instanceof AnnotatedConstructor candidate)
                || PrimaryConstructor.hasCreator(candidate.getDeclaringClass())) {
            return own;
        }
        PrimaryConstructor primary = unknownToJackson(candidate.getDeclaringClass());
        return primary != null && primary.constructor().equals(candidate.getAnnotated())
                ? JsonCreator.Mode.PROPERTIES
                : null;
    }

    /** Kotlin's names are those of its properties, as in its own Jackson module: {@code isGift} stays {@code isGift}. */
    @Override
    public @Nullable String findImplicitPropertyName(AnnotatedMember member) {
        PrimaryConstructor primary =
                member instanceof AnnotatedField ? null : unknownToJackson(member.getDeclaringClass());
        if (primary != null
                && member instanceof AnnotatedParameter parameter
                && primary.constructor().equals(parameter.getMember())) {
            return primary.names().get(parameter.getIndex());
        }
        JavaClass owner = JavaClass.of(member.getDeclaringClass());
        // The accessors of a value class's property have a hash in their names, as getLength-UwyO8pc has.
        if ((primary != null || member.getName().contains("-"))
                && owner.isKotlin()
                && member instanceof AnnotatedMethod method
                && method.getName().matches("(get|is|set)[^a-z].*")) {
            JavaProperty property = owner.property(method);
            if (property != null
                    && (property.field() != null || method.getName().contains("-"))) {
                return property.name();
            }
        }
        return super.findImplicitPropertyName(member);
    }

    /** The constructor that takes all values of a class that is written as an object, and is no record. */
    private @Nullable PrimaryConstructor unknownToJackson(Class<?> type) {
        PrimaryConstructor primary = type.isRecord() ? null : JavaClass.of(type).constructor();
        return primary == null
                        || (primary.names().size() == 1
                                && (PrimaryConstructor.isWrittenAsOneValue(type) || hasSerializerFromModule.test(type)))
                ? null
                : primary;
    }

    @Override
    public @Nullable Object findDeserializer(Annotated annotated) {
        if (isHeader(annotated)) {
            return new HeaderValue();
        }
        Object own = super.findDeserializer(annotated);
        ValueClass unboxed = own == null ? unboxedAt(annotated) : null;
        return unboxed == null ? own : unboxed.reader(true);
    }

    @Override
    public @Nullable Object findSerializer(Annotated annotated) {
        Object own = super.findSerializer(annotated);
        ValueClass unboxed = own == null ? unboxedAt(annotated) : null;
        return unboxed == null ? own : unboxed.writer(true);
    }

    private @Nullable ValueClass unboxedAt(Annotated annotated) {
        JavaProperty property = JavaClass.propertyOf(annotated);
        return property == null || property.unboxed() == null ? null : unboxedIn.apply(property);
    }

    /** A rule such as {@code @AssertTrue boolean isOrdered()} looks like a getter, but is not data. */
    @Override
    public boolean hasIgnoreMarker(AnnotatedMember member) {
        if (super.hasIgnoreMarker(member)) {
            return !isHeader(member);
        }
        if (!(member instanceof AnnotatedMethod method)
                || DeclaredConstraints.on(method.getAnnotated()).isEmpty()) {
            return false;
        }
        JavaProperty property = JavaClass.propertyOf(method);
        Class<?> owner = method.getDeclaringClass();
        return (owner.isRecord() || unknownToJackson(owner) != null) && (property == null || property.field() == null);
    }

    /** A required value is written even when it is empty or zero, or its reader would refuse the message. */
    @Override
    public JsonInclude.Value findPropertyInclusion(Annotated annotated) {
        JsonInclude.Value own = super.findPropertyInclusion(annotated);
        JavaProperty property = JavaClass.propertyOf(annotated);
        if (property == null || property.mayBeAbsent() || property.field() == null) {
            return own;
        }
        JavaClass owner = JavaClass.of(((AnnotatedMember) annotated).getDeclaringClass());
        boolean readerNeedsIt = owner.constructor() != null
                || (!property.hasDefault() && !property.type().isPrimitive());
        return readerNeedsIt ? own.withValueInclusion(JsonInclude.Include.ALWAYS) : own;
    }

    private static boolean isHeader(Annotated annotated) {
        JavaProperty property = JavaClass.propertyOf(annotated);
        return property != null && property.header() != null;
    }

    /** Takes the value that {@link FieldReader} made from a header. */
    private static final class HeaderValue extends JsonDeserializer<Object> {
        @Override
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            json.skipChildren();
            return json.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT) ? json.getEmbeddedObject() : null;
        }
    }
}
