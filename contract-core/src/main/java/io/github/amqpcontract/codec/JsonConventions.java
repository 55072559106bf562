package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import io.github.amqpcontract.Header;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What holds without a Jackson annotation: sealed types name their case, and headers are not read from the body. */
final class JsonConventions extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    private static final JsonTypeInfo.Value BY_SIMPLE_NAME =
            JsonTypeInfo.Value.from(Tagged.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    private interface Tagged {}

    /** Enums with constant bodies, and some of the JDK's value types, are sealed too. */
    static boolean isUnion(Class<?> type) {
        return type.isSealed() && Modifier.isAbstract(type.getModifiers()) && !type.isEnum() && !JavaTypes.isJdk(type);
    }

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        JsonTypeInfo.Value own = super.findPolymorphicTypeInfo(config, annotated);
        boolean bare = own == null
                && annotated instanceof AnnotatedClass
                && isUnion(annotated.getRawType())
                && findDeserializer(annotated) == null;
        return bare ? BY_SIMPLE_NAME : own;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
        List<NamedType> listed = super.findSubtypes(annotated);
        if (!(annotated instanceof AnnotatedClass) || !isUnion(annotated.getRawType())) {
            return listed;
        }
        List<NamedType> cases = new ArrayList<>(Objects.requireNonNullElse(listed, List.of()));
        addCases(annotated.getRawType(), cases);
        return cases;
    }

    private static void addCases(Class<?> type, List<NamedType> cases) {
        if (isUnion(type)) {
            for (Class<?> permitted : type.getPermittedSubclasses()) {
                addCases(permitted, cases);
            }
        } else if (cases.stream().noneMatch(known -> known.getType() == type)) {
            cases.add(new NamedType(type));
        }
    }

    @Override
    public @Nullable Object findDeserializer(Annotated annotated) {
        RecordComponent component = annotated instanceof AnnotatedParameter parameter ? JavaTypes.of(parameter) : null;
        return component != null && component.isAnnotationPresent(Header.class)
                ? new Skip()
                : super.findDeserializer(annotated);
    }

    /** A rule such as {@code @AssertTrue boolean isOrdered()} looks like a getter, but is not data. */
    @Override
    public boolean hasIgnoreMarker(AnnotatedMember member) {
        return super.hasIgnoreMarker(member)
                || (member instanceof AnnotatedMethod method
                        && method.getDeclaringClass().isRecord()
                        && JavaTypes.named(method.getDeclaringClass(), method.getName()) == null
                        && !DeclaredConstraints.on(method.getAnnotated()).isEmpty());
    }

    /** A required component is written even when it is empty or zero, or its reader would refuse the message. */
    @Override
    public JsonInclude.Value findPropertyInclusion(Annotated annotated) {
        JsonInclude.Value own = super.findPropertyInclusion(annotated);
        RecordComponent component = annotated instanceof AnnotatedMethod method
                ? JavaTypes.named(method.getDeclaringClass(), method.getName())
                : null;
        return component == null || JavaTypes.mayBeAbsent(component)
                ? own
                : own.withValueInclusion(JsonInclude.Include.ALWAYS);
    }

    private static final class Skip extends JsonDeserializer<Object> {
        @Override
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            json.skipChildren();
            return null;
        }
    }
}
