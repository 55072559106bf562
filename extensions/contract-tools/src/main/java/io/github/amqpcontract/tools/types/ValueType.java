package io.github.amqpcontract.tools.types;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Java type of one value.
 *
 * @param known a class that exists already; null for one that is generated
 * @param arguments its type arguments
 * @param constraints those on the value itself
 * @param formats Jackson's annotations for it, which go on the component that holds it
 */
record ValueType(
        @Nullable TypeName known,
        @Nullable TypeDefinition defined,
        List<ValueType> arguments,
        List<AnnotationSpec> constraints,
        List<AnnotationSpec> formats) {
    static final ValueType ANY = of(Object.class);

    static ValueType of(Class<?> type, ValueType... arguments) {
        return new ValueType(TypeName.get(type), null, List.of(arguments), List.of(), List.of());
    }

    static ValueType of(TypeDefinition definition) {
        return new ValueType(null, definition, List.of(), List.of(), List.of());
    }

    ValueType constrained(List<AnnotationSpec> rules) {
        return new ValueType(known, defined, arguments, rules, formats);
    }

    ValueType formatted(AnnotationSpec format) {
        return new ValueType(
                known,
                defined,
                arguments,
                constraints,
                Stream.concat(formats.stream(), Stream.of(format)).toList());
    }

    boolean is(Class<?>... types) {
        return Stream.of(types).anyMatch(type -> TypeName.get(type).equals(known));
    }

    ValueType optional() {
        return isOptional() ? this : of(Optional.class, this);
    }

    boolean isOptional() {
        return is(Optional.class);
    }

    /** Itself and its type arguments, at any depth. */
    Stream<ValueType> flattened() {
        return Stream.concat(Stream.of(this), arguments.stream().flatMap(ValueType::flattened));
    }

    /** All of it but which generated types it names. */
    String outline() {
        return known + "" + constraints + formats
                + arguments.stream().map(ValueType::outline).toList();
    }
}
