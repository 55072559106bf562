package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.model.ObjectProperty.Role;
import io.github.amqpcontract.codec.model.TypeExaminer.Place;
import io.github.amqpcontract.codec.model.TypeExaminer.Reading;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.Nullness;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out the shapes of the objects in one type, each once. The {@link TypeExaminer} does their values. */
final class ObjectExaminer {
    private record Examined(JavaType type, Reading reading) {}

    private final ObjectMapper mapper;
    private final JacksonMappings mappings;
    private final TypeExaminer types;
    private final ValueClassExaminer valueClasses;
    private final Map<Examined, ObjectShape> known = new HashMap<>();
    private final List<ObjectShape> completed = new ArrayList<>();

    ObjectExaminer(ObjectMapper mapper, JacksonMappings mappings, TypeExaminer types, ValueClassExaminer valueClasses) {
        this.mapper = mapper;
        this.mappings = mappings;
        this.types = types;
        this.valueClasses = valueClasses;
    }

    List<ObjectShape> all() {
        return List.copyOf(completed);
    }

    ObjectShape shape(JavaType type, Place place) {
        Class<?> raw = type.getRawClass();
        AnnotatedMember jsonValue = mappings.jsonValue(type);
        for (JavaProperty property : JavaClass.of(raw).properties()) {
            if (property.header() != null && (!place.root() || place.isCustom() || jsonValue != null)) {
                types.problem(
                        place,
                        raw.getSimpleName() + "." + property.name() + ": @Header works only on the message's"
                                + " own record, not on a nested one or one with its own JSON form. Move it there.");
            }
        }
        Examined key = new Examined(type, place.reading());
        ObjectShape shape = known.get(key);
        if (shape == null) {
            DeclaredConstraints constraints =
                    place.reading() == Reading.UNCHECKED ? null : new DeclaredConstraints(raw);
            shape = new ObjectShape(type, constraints, jsonValue != null, place.isCustom(), null);
            known.put(key, shape);
            fillIn(shape, jsonValue, place);
            if (constraints != null) {
                constraints.problems().forEach(text -> types.problem(place, text));
            }
            completed.add(shape);
        }
        return shape;
    }

    private void fillIn(ObjectShape shape, @Nullable AnnotatedMember jsonValue, Place place) {
        Class<?> raw = shape.rawClass();
        SerializationConfig config = mapper.getSerializationConfig();
        List<WrittenField> fields = WrittenField.of(config, config.introspect(shape.type()));
        Map<String, BeanPropertyWriter> writers = mappings.writers(shape.type());
        List<ObjectProperty> properties = new ArrayList<>();
        Map<String, ObjectProperty> inBody = new HashMap<>();
        for (WrittenField field : fields) {
            BeanPropertyWriter writer = writers.get(field.json().getAccessor().getName());
            ObjectProperty property = property(shape, field, writer, place);
            properties.add(property);
            if (writer != null) {
                inBody.put(writer.getMember().getName(), property);
            }
        }
        List<JavaProperty> declared = List.copyOf(JavaClass.of(raw).properties());
        for (JavaProperty property : declared) {
            if (JavaClass.of(raw).isKotlin()) {
                valueClasses.checkAnnotations(raw, property, place);
            }
            if (fields.stream().anyMatch(field -> property.equals(field.declared()))) {
                continue;
            }
            if (raw.isRecord()
                    && (shape.isFlat() || place.isCustom() || property.annotation(JsonAnyGetter.class) != null)) {
                properties.add(inner(shape, property, place));
            } else if (property.header() != null || (property.isMessageId() && !raw.isRecord() && place.root())) {
                types.problem(
                        place,
                        raw.getSimpleName() + "." + property.name() + ": Jackson does not see it, so it cannot be"
                                + " a @Header or the @MessageId. Give it a getter of the same name.");
            } else if (!place.isCustom() && isHiddenParameter(raw, property)) {
                types.warn(raw.getSimpleName() + "." + property.name() + " is private, so it is not sent, and a handler"
                        + " would get its default. Make it public, or mark it @JsonIgnore.");
            }
        }
        properties.sort(Comparator.comparingInt(
                property -> property.declared() == null ? declared.size() : declared.indexOf(property.declared())));
        // Reflection lists methods in another order on each run, so getters with no field go last, by name.
        List<ObjectProperty> body = writers.keySet().stream()
                .map(inBody::get)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(property ->
                        property.declared() == null || property.declared().field() == null ? property.wireName() : ""))
                .toList();
        shape.complete(properties, body, jsonValue == null ? null : wrapped(jsonValue, place));
    }

    private ObjectShape.Wrapped wrapped(AnnotatedMember accessor, Place place) {
        JavaProperty declared = JavaClass.propertyOf(accessor);
        Place inside = new Place(place.name(), false, Reading.UNCHECKED, null);
        return new ObjectShape.Wrapped(
                accessor.getName(),
                types.property(accessor.getType(), declared == null ? Nullness.NEVER : declared.nullness(), inside));
    }

    private ObjectProperty property(
            ObjectShape owner, WrittenField field, @Nullable BeanPropertyWriter writer, Place place) {
        BeanPropertyDefinition json = field.json();
        AnnotatedMember accessor = json.getAccessor();
        JavaProperty declared = field.declared();
        Class<?> raw = owner.rawClass();
        String name = raw.isRecord() ? accessor.getName() : json.getInternalName();
        String header = declared == null ? null : declared.header();
        boolean computed = raw.isRecord() && declared == null;
        Role role = header != null ? Role.HEADER : computed ? Role.COMPUTED : writer == null ? Role.INNER : Role.BODY;
        boolean custom = accessor.hasAnnotation(JsonDeserialize.class) || accessor.hasAnnotation(JsonTypeInfo.class);
        BeanProperty annotated = writer != null
                ? writer
                : new BeanProperty.Std(json.getFullName(), accessor.getType(), null, accessor, json.getMetadata());
        Place inside = new Place(raw.getSimpleName() + "." + name, false, place.reading(), annotated)
                .atLeast(computed ? Reading.UNCHECKED : custom ? Reading.CUSTOM : Reading.JACKSON);
        AccessibleObject member = (AccessibleObject) accessor.getMember();
        member.trySetAccessible();
        Type generic =
                member instanceof Method getter ? getter.getGenericReturnType() : ((Field) member).getGenericType();
        if (raw.getTypeParameters().length > 0
                && owner.type().getBindings().isEmpty()
                && JavaTypes.mentionsVariable(generic, raw)
                && holdsObject(accessor.getType())) {
            types.refuse(
                    inside,
                    "its type variable is unbound. Use " + raw.getSimpleName()
                            + " with a concrete type argument, inside another record.");
        }
        ValueClass unboxed = declared == null ? null : mappings.unboxedIn(declared);
        valueClasses.checkLeftToModule(declared == null ? null : declared.unboxed(), inside);
        if (!JavaTypes.boxed(accessor.getRawType())
                .isAssignableFrom(JavaTypes.boxed(accessor.getType().getRawClass()))) {
            types.refuse(
                    inside, "Kotlin unboxes its type variable, whose bound is a value class. Use that class itself.");
        }
        Nullness nullness = declared == null ? nullness(member) : declared.nullness();
        TypeUse value = unboxed == null
                ? types.property(accessor.getType(), nullness, inside)
                : valueClasses.use(unboxed, nullness.nullable(), inside);
        // A getter with nothing behind it is written, but no reader asks for it.
        boolean stored =
                declared != null && declared.field() != null && (owner.hasBuilder() || isParameter(raw, declared));
        boolean read = raw.isRecord() ? !computed : stored || json.couldDeserialize();
        boolean hasDefault = declared != null && declared.hasDefault();
        // A bean's initializer may be only a placeholder, and its value is always sent. Any other default is meant.
        boolean meant = owner.hasBuilder() || JavaClass.of(raw).constructor() != null;
        boolean promised = !value.mayBeAbsent() && !(hasDefault && meant);
        boolean leftOut = field.inclusion() == JsonInclude.Include.NON_ABSENT
                || field.inclusion() == JsonInclude.Include.NON_EMPTY;
        return new ObjectProperty(
                name,
                header != null ? header : writer == null ? json.getName() : writer.getName(),
                role,
                value,
                member,
                declared,
                unboxed,
                StatedDefaults.of(mappings, annotated, declared),
                field.unwrapped(),
                mapper.getSerializationConfig().getAnnotationIntrospector().findPropertyDescription(accessor),
                read && promised,
                value.mayBeAbsent() && (!leftOut || hasDefault));
    }

    private ObjectProperty inner(ObjectShape owner, JavaProperty component, Place place) {
        Method accessor = Objects.requireNonNull(component.getter());
        accessor.trySetAccessible();
        JavaType type = mapper.getTypeFactory()
                .resolveMemberType(accessor.getGenericReturnType(), owner.type().getBindings());
        String name = component.name();
        Place inside = new Place(owner.rawClass().getSimpleName() + "." + name, false, place.reading(), null);
        TypeUse value = types.property(type, component.nullness(), inside);
        return ObjectProperty.inner(component, value, accessor, null);
    }

    /** One with no default fails the round trip, and is reported there. */
    private static boolean isHiddenParameter(Class<?> owner, JavaProperty property) {
        return JavaClass.of(owner).isKotlin()
                && isParameter(owner, property)
                && property.hasDefault()
                && property.getter() == null
                && property.annotation(JsonIgnore.class) == null;
    }

    private static boolean isParameter(Class<?> owner, JavaProperty property) {
        PrimaryConstructor primary = JavaClass.of(owner).constructor();
        return primary != null && primary.names().contains(property.name());
    }

    private static boolean holdsObject(JavaType type) {
        return type.isJavaLangObject() || (type.getContentType() != null && holdsObject(type.getContentType()));
    }

    private static Nullness nullness(AccessibleObject member) {
        return Nullness.of(
                member instanceof Method getter
                        ? getter.getAnnotatedReturnType()
                        : ((Field) member).getAnnotatedType());
    }
}
