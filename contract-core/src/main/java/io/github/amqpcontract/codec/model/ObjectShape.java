package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.constraint.HibernateValidation;
import io.github.amqpcontract.codec.reflect.ValueClass;
import jakarta.validation.metadata.ElementDescriptor;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shape of a record or another class. {@link TypeExaminer} fills it in, and it never changes after that. */
public final class ObjectShape implements ValueShape {
    /** The one value that a type with a {@code @JsonValue} is written as, and the accessor that gives it. */
    public record Wrapped(String name, TypeUse value) {}

    private final JavaType type;
    private final Class<?> raw;
    private final @Nullable DeclaredConstraints constraints;
    private final boolean flat;
    private final boolean customRead;
    private final @Nullable ValueClass valueClass;

    private List<ObjectProperty> properties = List.of();
    private List<ObjectProperty> checked = List.of();
    private List<ObjectProperty> written = List.of();
    private @Nullable Wrapped wrapped;

    /** Made for the first payload. Set without a lock: its fields are final, and a race at worst makes it twice. */
    private @Nullable CompiledCheck compiledCheck;

    ObjectShape(
            JavaType type,
            @Nullable DeclaredConstraints constraints,
            boolean flat,
            boolean customRead,
            @Nullable ValueClass valueClass) {
        this.type = type;
        this.raw = type.getRawClass();
        this.constraints = constraints;
        this.flat = flat;
        this.customRead = customRead;
        this.valueClass = valueClass;
    }

    void complete(List<ObjectProperty> properties, List<ObjectProperty> written, @Nullable Wrapped wrapped) {
        this.properties = List.copyOf(properties);
        this.checked = properties.stream()
                .filter(property -> property.role() != ObjectProperty.Role.COMPUTED)
                .toList();
        this.written = List.copyOf(written);
        this.wrapped = wrapped;
    }

    public JavaType type() {
        return type;
    }

    public Class<?> rawClass() {
        return raw;
    }

    /** Null if it is only described for the exported schema, while its inside is its own deserializer's business. */
    public @Nullable DeclaredConstraints constraints() {
        return constraints;
    }

    /** Only for a shape that has {@link #constraints}. */
    public CompiledCheck compiledCheck() {
        CompiledCheck known = compiledCheck;
        return known != null ? known : Objects.requireNonNull(compiledCheck(new HashSet<>()));
    }

    /** Null if it has no constraints to check, or is among the shapes that are being compiled. */
    @Nullable
    CompiledCheck compiledCheck(Set<ObjectShape> open) {
        CompiledCheck known = compiledCheck;
        if (known == null && constraints != null && open.add(this)) {
            known = new CompiledCheck(this, constraints, open);
            compiledCheck = known;
        }
        return known;
    }

    /** Whether it is written as one of its values, so that it adds no level to the JSON. */
    public boolean isFlat() {
        return flat;
    }

    /** Whether a deserializer of the user's reads it, and so answers for the round trip. */
    public boolean isCustomRead() {
        return customRead;
    }

    /** Null unless it is a Kotlin value class that travels as its content. */
    public @Nullable ValueClass valueClass() {
        return valueClass;
    }

    /** Whether Jackson makes it through a builder. */
    public boolean hasBuilder() {
        JsonDeserialize reading = raw.getAnnotation(JsonDeserialize.class);
        return reading != null && reading.builder() != Void.class;
    }

    /** Those that validation looks at, in the order of their declaration. */
    public List<ObjectProperty> properties() {
        return checked;
    }

    /** The fields of its JSON object, in the order in which they are written. */
    public List<ObjectProperty> body() {
        return written;
    }

    public List<ObjectProperty> headers() {
        return properties.stream()
                .filter(property -> property.role() == ObjectProperty.Role.HEADER)
                .toList();
    }

    /** Null unless it is written as that value. */
    public @Nullable Wrapped wrapped() {
        return wrapped;
    }

    /** The constraints of a property. This starts the validator. */
    public List<ElementDescriptor> constraintsOf(String property) {
        return valueClass != null && valueClass.isCoded() ? List.of() : HibernateValidation.descriptors(raw, property);
    }

    /** The constraints on the class, and on methods that are none of its fields or headers. */
    public List<ElementDescriptor> constraintsOfWhole() {
        return HibernateValidation.descriptorsBeside(
                raw,
                Stream.concat(written.stream(), headers().stream())
                        .map(ObjectProperty::name)
                        .collect(Collectors.toSet()));
    }
}
