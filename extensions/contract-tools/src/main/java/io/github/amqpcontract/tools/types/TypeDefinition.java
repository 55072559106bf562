package io.github.amqpcontract.tools.types;

import com.fasterxml.jackson.databind.JsonNode;
import com.palantir.javapoet.AnnotationSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A record, enum or sealed interface to generate. Types refer to each other in cycles, so it is filled in after it is made. */
public final class TypeDefinition {
    enum Kind {
        RECORD,
        /** A record that is written as its one component. */
        WRAPPER,
        ENUM,
        UNION
    }

    final Kind kind;
    final TypeNaming naming;
    final List<AnnotationSpec> annotations = new ArrayList<>();
    final List<RecordField> fields = new ArrayList<>();
    final List<JsonNode> constants = new ArrayList<>();
    /** For an enum: what a reader takes each constant for, beside its own value. */
    final Map<JsonNode, List<AnnotationSpec>> constantAnnotations = new LinkedHashMap<>();

    /** By their tags. */
    final Map<String, TypeDefinition> cases = new LinkedHashMap<>();

    Optional<String> description;
    /** For a union: whether its tags are on the wire. */
    boolean tagged;
    /** For a case: the annotations that it inherits, which keep it from being used anywhere else. */
    String inherits = "";

    TypeDefinition(Kind kind, TypeNaming naming, Optional<String> description) {
        this.kind = kind;
        this.naming = naming;
        this.description = description;
    }

    /** The generated types that it names, in a fixed order. */
    List<TypeDefinition> references() {
        return Stream.concat(
                        cases.values().stream(),
                        fields.stream()
                                .flatMap(field -> field.type().flattened())
                                .flatMap(type -> Stream.ofNullable(type.defined())))
                .toList();
    }

    /** All that shows on the wire but which generated types it names. */
    String outline() {
        return kind + " " + annotations + inherits + constants + constantAnnotations + cases.keySet()
                + fields.stream()
                        .map(field -> List.of(
                                field.wireName(),
                                field.annotations(),
                                field.type().outline()))
                        .toList();
    }
}
