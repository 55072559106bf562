package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import io.github.amqpcontract.Header;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out a type's shape, and why it cannot be a schema. Used once, by one thread. */
final class TypeExaminer {
    /** Where a type is used. It is custom below a user's own deserializer, which answers for the round trip. */
    private record Place(String name, boolean root, boolean custom) {
        Place inside() {
            return new Place(name, false, custom);
        }
    }

    private record Planned(JavaType type, boolean custom) {}

    private final ObjectMapper mapper;
    private final JacksonMappings mappings;
    private final Map<Planned, ObjectShape> structs = new HashMap<>();
    private final Set<String> problems = new LinkedHashSet<>();

    TypeExaminer(ObjectMapper mapper) {
        this.mapper = mapper;
        this.mappings = new JacksonMappings(mapper);
    }

    ValueShape root(Class<?> type) {
        JavaType root = mapper.constructType(type);
        ValueShape shape = shape(root, null, new Place(type.getSimpleName(), true, false));
        if (problems.isEmpty()) {
            mappings.complaint(root).ifPresent(text -> problem(type.getSimpleName() + ": " + text));
        }
        return shape;
    }

    void problem(String text) {
        problems.add(text);
    }

    List<String> problems() {
        return List.copyOf(problems);
    }

    private ValueShape shape(JavaType type, @Nullable AnnotatedType written, Place place) {
        Class<?> raw = type.getRawClass();
        if (JavaTypes.isOptional(raw)) {
            if (raw != Optional.class) {
                return new ValueShape.Maybe(new ValueShape.Leaf(Number.class));
            }
            JavaType content = type.containedTypeOrUnknown(0);
            if (JavaTypes.isOptional(content.getRawClass())) {
                refuse(place, "an Optional inside an Optional cannot be told from an empty one. Use one Optional.");
            }
            return new ValueShape.Maybe(shape(content, argument(written, 0), place.inside()));
        }
        if (raw == byte[].class || raw == char[].class) {
            return new ValueShape.Leaf(raw);
        }
        if (type.isArrayType() || (type.isCollectionLikeType() && type.isTypeOrSubTypeOf(Iterable.class))) {
            AnnotatedType element = argument(written, 0);
            return new ValueShape.Many(
                    raw, shape(type.getContentType(), element, place.inside()), JavaTypes.saysNullable(element));
        }
        if (type.isTypeOrSubTypeOf(Map.class)) {
            if (!mappings.isKey(type.getKeyType())) {
                refuse(
                        place,
                        type.getKeyType().getRawClass().getSimpleName() + " cannot be a key in JSON. Use text, an enum,"
                                + " a UUID, an int, a long or a date, or register a key serializer and deserializer.");
            }
            AnnotatedType content = argument(written, 1);
            return new ValueShape.Table(
                    shape(type.getKeyType(), null, new Place(place.name(), false, true)),
                    shape(type.getContentType(), content, place.inside()),
                    JavaTypes.saysNullable(content));
        }
        List<Class<?>> cases = mappings.cases(type);
        return cases.isEmpty() ? single(type, place) : union(type, cases, place);
    }

    private ValueShape single(JavaType type, Place place) {
        Class<?> raw = type.getRawClass();
        ValueShape leaf = new ValueShape.Leaf(JavaTypes.boxed(raw));
        boolean open = !JavaTypes.isJdk(raw) && JavaTypes.open(raw);
        if (raw.isRecord() && !open) {
            problem(place.name() + ": " + raw.getSimpleName() + " cannot be read. Add \"opens " + raw.getPackageName()
                    + " to io.github.amqpcontract;\" to the module-info.java of "
                    + raw.getModule().getName() + ".");
            return leaf;
        }
        JsonDeserializer<?> reader = mappings.deserializer(type);
        boolean custom = place.custom() || mappings.isCustom(reader);
        if (!custom && !raw.isRecord() && !mappings.makesRoundTrip(type, reader)) {
            refuse(
                    place,
                    raw.getSimpleName() + " cannot be rebuilt from JSON. Use a record, a sealed interface of records"
                            + " or a concrete type argument, or supply a Jackson serializer and deserializer.");
            return leaf;
        }
        boolean structured = raw.isRecord() || (open && !custom && JacksonMappings.isBean(reader));
        return structured ? struct(type, new Place(place.name(), place.root(), custom)) : leaf;
    }

    private ValueShape union(JavaType type, List<Class<?>> members, Place place) {
        TypeSerializer tagger = mappings.tagger(type);
        boolean custom = place.custom() || (tagger == null && mappings.isCustom(mappings.deserializer(type)));
        String union = type.getRawClass().getSimpleName();
        if (tagger == null && !custom) {
            refuse(place, "nothing in the JSON would name the case of " + union + ". Add or change its @JsonTypeInfo.");
        }
        Map<Class<?>, ValueShape> cases = new LinkedHashMap<>();
        Map<String, Class<?>> names = new HashMap<>();
        for (Class<?> member : members) {
            ValueShape shape = single(mappings.specialize(type, member), new Place(place.name(), place.root(), custom));
            cases.put(member, shape);
            if (tagger == null || tagger.getTypeIdResolver() == null) {
                continue;
            }
            String name = tagger.getTypeIdResolver().idFromValueAndType(null, member);
            Class<?> other = name == null ? null : names.put(name, member);
            if (other != null) {
                problem(union + ": " + other.getName() + " and " + member.getName() + " are both called \"" + name
                        + "\" in JSON. Give one a @JsonTypeName.");
            }
            String tag = tagger.getPropertyName();
            if (tagger.getTypeInclusion() == JsonTypeInfo.As.PROPERTY
                    && shape instanceof ObjectShape struct
                    && struct.properties.stream()
                            .anyMatch(property -> property.path().equals(tag))) {
                problem(member.getSimpleName() + "." + tag + ": \"" + tag + "\" also names the case of " + union
                        + " in JSON. Rename it with @JsonProperty, or choose another property with @JsonTypeInfo.");
            }
        }
        return new ValueShape.Union(type.getRawClass(), cases, custom);
    }

    private ValueShape struct(JavaType type, Place place) {
        Class<?> raw = type.getRawClass();
        BeanDescription bean = mapper.getSerializationConfig().introspect(type);
        boolean flat = bean.findJsonValueAccessor() != null;
        if (raw.isRecord()) {
            for (RecordComponent component : raw.getRecordComponents()) {
                if (component.isAnnotationPresent(Header.class) && (!place.root() || place.custom() || flat)) {
                    problem(raw.getSimpleName() + "." + component.getName() + ": @Header works only on the message's"
                            + " own record, not on a nested one or one with its own JSON form. Move it there.");
                }
            }
        }
        Planned key = new Planned(type, place.custom());
        ObjectShape known = structs.get(key);
        if (known != null) {
            return known;
        }
        DeclaredConstraints constraints = new DeclaredConstraints(raw);
        ObjectShape struct = new ObjectShape(raw, constraints.needValidator(), flat);
        structs.put(key, struct);
        Map<String, BeanPropertyDefinition> written = mappings.written(bean);
        if (raw.isRecord()) {
            for (RecordComponent component : raw.getRecordComponents()) {
                BeanPropertyDefinition json = written.get(component.getName());
                if (json != null || flat || place.custom() || component.isAnnotationPresent(Header.class)) {
                    struct.properties.add(component(type, component, json, constraints, place.custom()));
                }
            }
        } else {
            written.values().forEach(json -> struct.properties.add(beanProperty(raw, json)));
        }
        constraints.problems().forEach(this::problem);
        return struct;
    }

    private ObjectProperty component(
            JavaType owner,
            RecordComponent component,
            @Nullable BeanPropertyDefinition json,
            DeclaredConstraints constraints,
            boolean custom) {
        Header header = component.getAnnotation(Header.class);
        String name = component.getName();
        String path = json == null ? name : mappings.path(json);
        JavaType type = mapper.getTypeFactory().resolveMemberType(component.getGenericType(), owner.getBindings());
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        Place place = new Place(owner.getRawClass().getSimpleName() + "." + name, false, custom || isCustom(json));
        return new ObjectProperty(
                name,
                header == null ? path : "headers." + header.value(),
                type,
                accessor,
                JavaTypes.isNullable(component),
                shape(type, component.getAnnotatedType(), place),
                constraints.quickCheck(name));
    }

    private ObjectProperty beanProperty(Class<?> owner, BeanPropertyDefinition json) {
        AnnotatedMember member = json.getAccessor();
        AccessibleObject accessor = (AccessibleObject) member.getMember();
        accessor.setAccessible(true);
        AnnotatedType written = accessor instanceof Method getter
                ? getter.getAnnotatedReturnType()
                : ((Field) accessor).getAnnotatedType();
        Field field = json.hasField() ? json.getField().getAnnotated() : null;
        boolean nullable = JavaTypes.saysNullable(accessor)
                || JavaTypes.saysNullable(written)
                || (field != null
                        && (JavaTypes.saysNullable(field) || JavaTypes.saysNullable(field.getAnnotatedType())));
        Place place = new Place(owner.getSimpleName() + "." + json.getInternalName(), false, isCustom(json));
        return new ObjectProperty(
                json.getInternalName(),
                mappings.path(json),
                member.getType(),
                accessor,
                nullable,
                shape(member.getType(), written, place),
                value -> true);
    }

    private static boolean isCustom(@Nullable BeanPropertyDefinition json) {
        return json != null
                && (json.getAccessor().hasAnnotation(JsonDeserialize.class)
                        || json.getAccessor().hasAnnotation(JsonTypeInfo.class));
    }

    private void refuse(Place place, String why) {
        if (!place.custom()) {
            problem(place.name() + ": " + why);
        }
    }

    private static @Nullable AnnotatedType argument(@Nullable AnnotatedType type, int index) {
        if (type instanceof AnnotatedWildcardType wildcard) {
            return argument(wildcard.getAnnotatedUpperBounds()[0], index);
        }
        if (type instanceof AnnotatedArrayType array) {
            return array.getAnnotatedGenericComponentType();
        }
        return type instanceof AnnotatedParameterizedType generic
                        && index < generic.getAnnotatedActualTypeArguments().length
                ? generic.getAnnotatedActualTypeArguments()[index]
                : null;
    }
}
