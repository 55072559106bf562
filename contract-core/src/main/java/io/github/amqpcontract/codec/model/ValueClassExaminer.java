package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.model.TypeExaminer.Place;
import io.github.amqpcontract.codec.model.TypeExaminer.Reading;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.Nullness;
import io.github.amqpcontract.codec.reflect.ValueClass;
import jakarta.validation.Constraint;
import jakarta.validation.constraints.NotNull;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out the shape of a Kotlin value class, and what about it cannot work. The {@link TypeExaminer} does its content. */
final class ValueClassExaminer {
    private static final Set<String> PLAIN_IN_KOTLINS_LIBRARY = Set.of("kotlin.UByteArray");

    private final JacksonMappings mappings;
    private final TypeExaminer types;

    ValueClassExaminer(JacksonMappings mappings, TypeExaminer types) {
        this.mappings = mappings;
        this.types = types;
    }

    /** Each use has a shape of its own, because the property's annotations apply to the content. */
    TypeUse use(ValueClass type, boolean nullable, Place place) {
        JavaType declared = mappings.mapper().constructType(type.type());
        String unfit = whyUnfit(type, declared, place.property());
        if (unfit != null) {
            types.refuse(place, unfit);
            return new TypeUse(declared, new ValueShape.Leaf(type.type(), false), nullable, WireForm.ANYTHING);
        }
        JavaProperty held = type.property();
        Nullness nullness = new Nullness(false, held.nullness().arguments());
        TypeUse content = types.property(mappings.mapper().constructType(type.contentType()), nullness, place.inside());
        DeclaredConstraints constraints =
                type.isCoded() || place.reading() == Reading.UNCHECKED ? null : new DeclaredConstraints(type.type());
        if (constraints != null) {
            constraints.problems().forEach(text -> types.problem(place, text));
            checkAnnotations(type.type(), held, place);
        }
        ObjectShape shape = new ObjectShape(declared, constraints, true, place.isCustom(), type);
        shape.complete(
                List.of(ObjectProperty.inner(held, content, type.accessor(), held.unboxed())),
                List.of(),
                new ObjectShape.Wrapped(held.name(), content));
        return new TypeUse(declared, shape, nullable, null);
    }

    private @Nullable String whyUnfit(ValueClass type, JavaType declared, @Nullable BeanProperty property) {
        Class<?> raw = type.type();
        String name = raw.getSimpleName();
        if (raw.getName().startsWith("kotlin.")) {
            if (!type.isCoded() && !PLAIN_IN_KOTLINS_LIBRARY.contains(raw.getName())) {
                return "Kotlin's " + name + " has no form in JSON. Use a List, a data class or a sealed type.";
            }
        } else if (!JavaTypes.open(raw)) {
            return TypeExaminer.closedModule(raw);
        }
        if (JavaTypes.mentionsVariable(type.contentType(), raw)) {
            return "the value class " + name + " loses the type of its content. Use a data class.";
        }
        AnnotatedMember jsonValue = mappings.jsonValue(declared);
        if (mappings.valueClass(declared) == null
                || (jsonValue != null && !type.property().equals(JavaClass.propertyOf(jsonValue)))) {
            return "the value class " + name + " travels as the value inside it here, so its own serializer or"
                    + " @JsonValue would have no effect. Remove that, or use a data class.";
        }
        JsonFormat format = property == null ? null : property.getAnnotation(JsonFormat.class);
        return type.isDuration() && format != null && TimeUnits.isOwnForm(JsonFormat.Value.from(format))
                ? "Kotlin's Duration travels only as ISO-8601 text. Remove the @JsonFormat, or use java.time.Duration."
                : null;
    }

    /** Refuses what Jackson's module for Kotlin would write as a number with no meaning. */
    void checkLeftToModule(@Nullable ValueClass type, Place place) {
        if (type != null
                && mappings.leavesValueClassesToModule()
                && type.layers().anyMatch(ValueClass::isDuration)) {
            types.refuse(
                    place,
                    "Jackson's module for Kotlin would write its Duration in Kotlin's internal form. Remove the module,"
                            + " which is not needed, or use java.time.Duration.");
        }
    }

    /** Refuses the annotations of a property that a value class would keep from working. */
    void checkAnnotations(Class<?> owner, JavaProperty property, Place place) {
        String where = owner.getSimpleName() + "." + property.name() + ": ";
        for (Annotation hidden : JavaClass.of(owner).hiddenAnnotations(property)) {
            Class<?> kind = hidden.annotationType();
            if (JavaTypes.isJacksons(kind) || kind.isAnnotationPresent(Constraint.class)) {
                types.problem(
                        place,
                        where + "@" + kind.getSimpleName() + " has no effect, because Kotlin hides the constructor of a"
                                + " class that is or takes a value class. Write @field:" + kind.getSimpleName() + ".");
            }
        }
        ValueClass unboxed = property.unboxed();
        if (unboxed == null || unboxed.layers().noneMatch(ValueClass::isCoded)) {
            return;
        }
        String sees = " would see the bits of a Duration or an unsigned number, and not its value. ";
        if (property.places().stream()
                .flatMap(each -> DeclaredConstraints.on(each).stream())
                .anyMatch(constraint -> !(constraint instanceof NotNull))) {
            types.problem(place, where + "a constraint" + sees + "Check it in an init block.");
        }
        if (mappings.unboxedIn(property) == null && !mappings.leavesValueClassesToModule()) {
            types.problem(place, where + "its own serializer" + sees + "Remove that, or use a Java type.");
        }
    }
}
