package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.Nullness;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a type's model, and why it cannot be a schema. Used once, by one thread. */
final class TypeExaminer {
    /** Who answers for reading a value. Each takes over from the one before it, for everything further in. */
    enum Reading {
        JACKSON,
        /** A deserializer of the user's answers for the round trip, but records are still validated. */
        CUSTOM,
        /** It is only described, for the exported schema. */
        UNCHECKED
    }

    /** Where a type is used, and the property whose Jackson annotations apply there. */
    record Place(
            String name,
            boolean root,
            Reading reading,
            @Nullable BeanProperty property) {
        Place inside() {
            return new Place(name, false, reading, property);
        }

        Place atLeast(Reading other) {
            return other.compareTo(reading) > 0 ? new Place(name, root, other, property) : this;
        }

        boolean isCustom() {
            return reading != Reading.JACKSON;
        }
    }

    private final ObjectMapper mapper;
    private final JacksonMappings mappings;
    private final WireForms forms;
    private final ObjectExaminer objects;
    private final ValueClassExaminer valueClasses;
    private final Set<String> problems = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    TypeExaminer(ObjectMapper mapper) {
        this.mapper = mapper;
        this.mappings = new JacksonMappings(mapper);
        this.forms = new WireForms(mappings);
        this.valueClasses = new ValueClassExaminer(mappings, this);
        this.objects = new ObjectExaminer(mapper, mappings, this, valueClasses);
    }

    TypeModel examine(Class<?> type) {
        JavaType root = mapper.constructType(type);
        TypeUse use = use(root, Nullness.NEVER, new Place(type.getSimpleName(), true, Reading.JACKSON, null));
        if (problems.isEmpty()) {
            mappings.complaint(root).ifPresent(text -> problems.add(type.getSimpleName() + ": " + text));
        }
        return new TypeModel(use, objects.all(), List.copyOf(problems), List.copyOf(warnings));
    }

    void problem(Place place, String text) {
        if (place.reading() != Reading.UNCHECKED) {
            problems.add(text);
        }
    }

    void warn(String text) {
        warnings.add(text);
    }

    void refuse(Place place, String why) {
        if (!place.isCustom()) {
            problems.add(place.name() + ": " + why);
        }
    }

    /** A property's value, whose own annotations may give it another form. */
    TypeUse property(JavaType type, Nullness nullness, Place place) {
        TypeUse use = use(type, nullness, place);
        WireForm own = forms.ofProperty(type, place.property());
        return own == null ? use : new TypeUse(type, use.shape(), use.nullable(), own);
    }

    private TypeUse use(JavaType type, Nullness nullness, Place place) {
        warnings.addAll(JacksonThree.ignoredAnnotations(type.getRawClass()));
        ValueClass valueClass = mappings.valueClass(type);
        if (valueClass != null) {
            return valueClasses.use(valueClass, nullness.nullable(), place);
        }
        valueClasses.checkLeftToModule(ValueClass.of(type.getRawClass()), place);
        ValueShape container = container(type, nullness, place);
        List<Class<?>> cases = container == null ? mappings.cases(type) : List.of();
        TypeSerializer tagger = container == null ? mappings.tagger(type) : null;
        if (cases.isEmpty() && (tagger == null || !type.isConcrete())) {
            return container == null
                    ? single(type, nullness.nullable(), place)
                    : new TypeUse(type, container, nullness.nullable(), forms.ofType(type, place.property()));
        }
        WireForm form = tagger == null
                ? Objects.requireNonNullElse(forms.ofType(type, place.property()), WireForm.ANYTHING)
                : null;
        return new TypeUse(type, union(type, cases, tagger, place), nullness.nullable(), form);
    }

    /** Null for a type that holds no other. */
    private @Nullable ValueShape container(JavaType type, Nullness nullness, Place place) {
        Class<?> raw = type.getRawClass();
        if (raw == Optional.class) {
            JavaType content = type.containedTypeOrUnknown(0);
            if (JavaTypes.isOptional(content.getRawClass())) {
                refuse(place, "an Optional inside an Optional cannot be told from an empty one. Use one Optional.");
            }
            return new ValueShape.Maybe(use(content, nullness.argument(0), place.inside()));
        }
        if (JavaTypes.isOptional(raw)) {
            return new ValueShape.Maybe(
                    use(mapper.constructType(JavaTypes.content(raw)), Nullness.NEVER, place.inside()));
        }
        if (raw == byte[].class || raw == char[].class) {
            return new ValueShape.Leaf(raw, false);
        }
        if (type.isArrayType() || (type.isCollectionLikeType() && type.isTypeOrSubTypeOf(Iterable.class))) {
            return new ValueShape.Many(raw, element(type.getContentType(), nullness.argument(0), place));
        }
        if (!type.isTypeOrSubTypeOf(Map.class)) {
            return null;
        }
        JavaType key = type.getKeyType();
        if (!mappings.isKey(key)) {
            refuse(
                    place,
                    key.getRawClass().getSimpleName() + " cannot be a key in JSON. Use text, an enum,"
                            + " a UUID, an int, a long or a date, or register a key serializer and deserializer.");
        }
        ValueShape keyShape = use(
                        key,
                        Nullness.NEVER,
                        new Place(place.name(), false, place.reading(), null).atLeast(Reading.CUSTOM))
                .shape();
        return new ValueShape.Table(
                new TypeUse(key, keyShape, false, forms.ofKey(mappings.travelsAs(key))),
                element(type.getContentType(), nullness.argument(1), place));
    }

    /** In free-form JSON, null is a value like any other. */
    private TypeUse element(JavaType type, Nullness nullness, Place place) {
        TypeUse use = use(type, nullness, place.inside());
        return use.shape() instanceof ValueShape.FreeForm && type.isJavaLangObject()
                ? new TypeUse(type, use.shape(), true, use.form())
                : use;
    }

    private TypeUse single(JavaType type, boolean nullable, Place place) {
        checkFormat(type.getRawClass(), place);
        WireForm form = forms.ofType(type, place.property());
        ValueShape shape = singleShape(type, form, place);
        return new TypeUse(
                type, shape, nullable, form == null && !(shape instanceof ObjectShape) ? WireForm.ANYTHING : form);
    }

    /** Finds the annotations that leave open what a value means. */
    private void checkFormat(Class<?> type, Place place) {
        if (type.isEnum()
                && Stream.of(type.getFields())
                                .filter(constant -> constant.isAnnotationPresent(JsonEnumDefaultValue.class))
                                .count()
                        > 1) {
            refuse(place, type.getSimpleName() + " has more than one @JsonEnumDefaultValue. Keep one.");
        }
        if (!place.isCustom() && TimeUnits.isLegacy(type) && TimeUnits.hasPatternWithoutZone(format(type, place))) {
            warnings.add(place.name() + ": its pattern has no offset, so it is written and read in UTC, whatever the"
                    + " zone of the other side. Say which zone is meant with @JsonFormat(timezone = ...).");
        }
    }

    private JsonFormat.Value format(Class<?> type, Place place) {
        BeanProperty property = place.property();
        return property == null
                ? mapper.getSerializationConfig().getDefaultPropertyFormat(type)
                : property.findPropertyFormat(mapper.getSerializationConfig(), type);
    }

    private ValueShape singleShape(JavaType type, @Nullable WireForm form, Place where) {
        Class<?> raw = type.getRawClass();
        ValueShape leaf =
                new ValueShape.Leaf(JavaTypes.boxed(raw), form != null && isUnitByMagnitude(raw, form, where));
        boolean open = !JavaTypes.isJdk(raw) && JavaTypes.open(raw);
        if (raw.isRecord() && !open) {
            problem(where, where.name() + ": " + closedModule(raw));
            return leaf;
        }
        JsonDeserializer<?> reader = mappings.deserializer(type);
        Place place = mappings.isCustom(reader) ? where.atLeast(Reading.CUSTOM) : where;
        if (!place.isCustom() && (raw == Object.class || JsonNode.class.isAssignableFrom(raw))) {
            return new ValueShape.FreeForm(raw);
        }
        if (!place.isCustom() && !raw.isRecord() && !mappings.makesRoundTrip(type, reader)) {
            refuse(
                    place,
                    raw.isEnum() && !open && !JavaTypes.isJdk(raw)
                            ? closedModule(raw)
                            : raw.getSimpleName() + " cannot be rebuilt from JSON. Use a record, a sealed interface of"
                                    + " records or a concrete type argument, or supply a Jackson serializer and deserializer.");
            return leaf;
        }
        if (raw.isRecord() || (open && !place.isCustom() && reader instanceof BeanDeserializerBase)) {
            return objects.shape(type, place);
        }
        return form == null ? objects.shape(type, place.atLeast(Reading.UNCHECKED)) : leaf;
    }

    static String closedModule(Class<?> type) {
        return type.getSimpleName() + " cannot be read. Add \"opens " + type.getPackageName()
                + " to io.github.amqpcontract;\" to the module-info.java of "
                + type.getModule().getName() + ".";
    }

    private boolean isUnitByMagnitude(Class<?> type, WireForm form, Place place) {
        return TimeUnits.isInstant(type)
                && !place.isCustom()
                && form.unit().equals(TimeUnits.MILLISECONDS)
                && !TimeUnits.saysMilliseconds(format(type, place));
    }

    /** With no members, it is a single class that is written with its name. */
    private ValueShape union(JavaType type, List<Class<?>> members, @Nullable TypeSerializer tagger, Place where) {
        Place place = new Place(where.name(), where.root(), where.reading(), null);
        if (tagger == null && mappings.isCustom(mappings.deserializer(type))) {
            place = place.atLeast(Reading.CUSTOM);
        }
        String union = type.getRawClass().getSimpleName();
        if (tagger == null) {
            refuse(place, "nothing in the JSON would name the case of " + union + ". Add or change its @JsonTypeInfo.");
        }
        Map<Class<?>, ValueShape.Case> cases = new LinkedHashMap<>();
        Map<String, Class<?>> names = new HashMap<>();
        for (Class<?> member : members.isEmpty() ? List.<Class<?>>of(type.getRawClass()) : members) {
            warnings.addAll(JacksonThree.ignoredAnnotations(member));
            if (mappings.valueClass(mapper.constructType(member)) != null) {
                refuse(
                        place,
                        "the value class " + member.getSimpleName() + " has no room for the name of its case of "
                                + union + ". Use a data class.");
            }
            TypeUse content = single(members.isEmpty() ? type : mappings.specialize(type, member), false, place);
            String name = tagger == null || tagger.getTypeIdResolver() == null
                    ? null
                    : tagger.getTypeIdResolver().idFromValueAndType(null, member);
            cases.put(member, new ValueShape.Case(content, name));
            if (tagger == null || name == null || members.isEmpty()) {
                continue;
            }
            Class<?> other = names.put(name, member);
            if (other != null) {
                problem(
                        place,
                        union + ": " + other.getName() + " and " + member.getName() + " are both called \"" + name
                                + "\" in JSON. Give one a @JsonTypeName.");
            }
            String tag = tagger.getPropertyName();
            if (tagger.getTypeInclusion() == JsonTypeInfo.As.PROPERTY
                    && content.shape() instanceof ObjectShape object
                    && object.constraints() != null
                    && object.properties().stream()
                            .anyMatch(property -> property.path().equals(tag))) {
                problem(
                        place,
                        member.getSimpleName() + "." + tag + ": \"" + tag + "\" also names the case of " + union
                                + " in JSON. Rename it with @JsonProperty, or choose another property with @JsonTypeInfo.");
            }
        }
        return new ValueShape.Union(
                type.getRawClass(),
                Collections.unmodifiableMap(cases),
                place.isCustom(),
                tagger == null ? null : tagger.getTypeInclusion(),
                tagger == null ? null : tagger.getPropertyName());
    }
}
