package io.github.amqpcontract.tools.types;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.palantir.javapoet.AnnotationSpec;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import io.github.amqpcontract.tools.types.ScalarTypes.Position;
import io.github.amqpcontract.tools.types.TypeDefinition.Kind;
import io.github.amqpcontract.tools.types.UnionLayout.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the Java type of each schema in one document. For one thread. */
final class SchemaTypes {
    private static final String CASES_UNCLEAR =
            "has alternatives that are not objects which a constant field, a discriminator or a required field of their own tells apart.";
    private static final String ANY_JSON = "it takes any JSON";

    private static final int MAX_TYPES = 2_000;
    private static final int MAX_DEPTH = 32;
    private static final int MAX_CONSTANTS = 2_000;

    private final DocumentNode document;
    private final boolean exported;
    private final Remarks remarks;
    private final ScalarTypes scalars;
    private final RecordComponents components;
    private final List<TypeDefinition> definitions = new ArrayList<>();
    private final Map<List<?>, TypeDefinition> known = new HashMap<>();
    /** Records are filled in one after another, so that a long chain of them takes no stack. */
    private final Deque<Runnable> unfilled = new ArrayDeque<>();

    SchemaTypes(DocumentNode document, boolean exported, Remarks remarks) {
        this.document = document;
        this.exported = exported;
        this.remarks = remarks;
        this.scalars = new ScalarTypes(exported);
        this.components = new RecordComponents(
                document,
                exported,
                remarks,
                (schema, naming, position) -> type(schema, naming, List.of(), position, 0));
    }

    RecordComponents components() {
        return components;
    }

    List<TypeDefinition> definitions() {
        return definitions;
    }

    void fillAll() {
        while (!unfilled.isEmpty()) {
            unfilled.remove().run();
        }
    }

    TypeDefinition define(Kind kind, TypeNaming naming, Optional<String> description) {
        if (definitions.size() == MAX_TYPES) {
            throw document.unreadable("has over " + MAX_TYPES + " types, which is too many for one class. Split it.");
        }
        TypeDefinition definition = new TypeDefinition(kind, naming, description);
        definitions.add(definition);
        return definition;
    }

    /** The headers are those of the message whose whole body this is. */
    ValueType body(ResolvedSchema schema, TypeNaming naming, List<DocumentNode> headers) {
        return type(schema, naming, headers, Position.BODY, 0);
    }

    private ValueType type(
            ResolvedSchema schema, TypeNaming place, List<DocumentNode> headers, Position position, int depth) {
        if (depth > MAX_DEPTH) {
            throw schema.place().unreadable("nests lists and maps in a cycle, or over " + MAX_DEPTH + " deep.");
        }
        if (schema.allowsNoValue()) {
            remarks.inexpressible(
                    schema.place(), "forbids every value but perhaps null, which a Java type cannot.", ANY_JSON);
        }
        TypeNaming naming = place.unless(schema.name());
        List<DocumentNode> alternatives = alternatives(schema);
        List<JsonNode> values = alternatives.isEmpty() ? schema.values() : constantsOf(alternatives);
        if (!values.isEmpty() && !values.stream().allMatch(JsonNode::isBoolean)) {
            Optional<ValueType> constants = enumeration(schema, values, naming);
            if (constants.isPresent()) {
                return constants.get();
            }
        } else if (!alternatives.isEmpty()) {
            Optional<TypeDefinition> union = union(schema, alternatives, naming, headers);
            if (union.isPresent()) {
                return ValueType.of(union.get());
            }
            boolean hasFields = schema.first("properties").isPresent();
            remarks.inexpressible(
                    schema.place(), CASES_UNCLEAR, hasFields ? "only its own properties are checked" : ANY_JSON);
            return hasFields ? ValueType.of(record(schema, naming, headers, Optional.empty(), "")) : ValueType.ANY;
        }
        List<String> types =
                schema.types().isEmpty() && !values.isEmpty() && values.get(0).isBoolean()
                        ? List.of("boolean")
                        : schema.types();
        if (types.size() > 1) {
            remarks.inexpressible(
                    schema.place(), "allows several JSON types, " + types + ", and a Java value has one.", ANY_JSON);
            return ValueType.ANY;
        }
        String type = types.isEmpty() ? "" : types.get(0);
        if (type.equals("object") && isRecord(schema)) {
            return ValueType.of(record(schema, naming, headers, Optional.empty(), ""));
        }
        ValueType plain = switch (type) {
            case "object" -> map(schema, naming, depth);
            case "array" -> list(schema, naming, depth);
            default ->
                scalars.of(type, schema, position).orElseGet(() -> {
                    if (!type.isEmpty() || schema.text("format").equals("timestamp")) {
                        remarks.inexpressible(schema.place(), "has a type or a unit that is not known.", ANY_JSON);
                    }
                    return ValueType.ANY;
                });
        };
        return ConstraintAnnotations.apply(schema, plain, exported, remarks);
    }

    private boolean isRecord(ResolvedSchema schema) {
        return !schema.properties().isEmpty()
                || (exported && schema.first("title").isPresent())
                || (schema.first("patternProperties").isEmpty()
                        && schema.text("additionalProperties").equals("false"));
    }

    private ValueType list(ResolvedSchema schema, TypeNaming naming, int depth) {
        Optional<DocumentNode> tuple = Stream.concat(schema.all("prefixItems"), schema.all("items"))
                .filter(items -> items.json().isArray())
                .findFirst();
        tuple.ifPresent(items -> remarks.inexpressible(
                items, "gives each position its own type, which a list cannot.", "the list takes any JSON"));
        return ValueType.of(
                List.class,
                tuple.isPresent() ? ValueType.ANY : element(schema.all("items").toList(), naming.singular(), depth));
    }

    private ValueType map(ResolvedSchema schema, TypeNaming naming, int depth) {
        List<DocumentNode> names = schema.all("propertyNames").toList();
        ValueType key = names.isEmpty()
                ? ValueType.ANY
                : type(
                        new ResolvedSchema(names).asText(),
                        TypeNaming.of(naming.name() + "Key", naming.owner()),
                        List.of(),
                        Position.MAP_KEY,
                        depth + 1);
        return ValueType.of(
                Map.class,
                key.is(Object.class) ? ValueType.of(String.class) : key,
                element(schema.all("additionalProperties").toList(), naming.singular(), depth));
    }

    private ValueType element(List<DocumentNode> schemas, TypeNaming naming, int depth) {
        if (schemas.isEmpty()) {
            return ValueType.ANY;
        }
        ResolvedSchema schema = new ResolvedSchema(schemas);
        ValueType type = type(schema, naming, List.of(), Position.BODY, depth + 1);
        return schema.isNullable() && !type.is(Object.class) ? type.optional() : type;
    }

    private Optional<ValueType> enumeration(ResolvedSchema schema, List<JsonNode> values, TypeNaming naming) {
        boolean alike = values.stream()
                        .allMatch(value -> value.isTextual() && value.asText().length() <= 1_000)
                || values.stream().allMatch(value -> value.isIntegralNumber() && value.canConvertToInt());
        if (!alike || values.size() > MAX_CONSTANTS) {
            remarks.inexpressible(
                    schema.place(),
                    "lists values that an enum cannot hold: it takes up to " + MAX_CONSTANTS + " short texts, or ints.",
                    "any value of its type is taken");
            return Optional.empty();
        }
        // An enum without a name of its own is one type wherever its values recur.
        return Optional.of(ValueType.of(known.computeIfAbsent(
                List.of(
                        naming.given() || values.size() == 1 ? naming.name() : "",
                        values,
                        schema.json(JsonSchemas.ENUM_DEFAULT),
                        schema.json(JsonSchemas.ENUM_ALIASES)),
                unused -> {
                    TypeDefinition definition =
                            define(Kind.ENUM, naming, naming.given() ? schema.ownDescription() : Optional.empty());
                    definition.constants.addAll(values);
                    values.forEach(value -> definition.constantAnnotations.put(value, readAs(value, schema)));
                    return definition;
                })));
    }

    private static List<AnnotationSpec> readAs(JsonNode constant, ResolvedSchema schema) {
        List<AnnotationSpec> annotations = new ArrayList<>();
        JsonNode fallback = schema.json(JsonSchemas.ENUM_DEFAULT);
        if (fallback.isValueNode() && fallback.asText().equals(constant.asText())) {
            annotations.add(AnnotationSpec.builder(JsonEnumDefaultValue.class).build());
        }
        RecordComponents.aliases(schema.first(JsonSchemas.ENUM_ALIASES).stream()
                        .flatMap(table -> table.children().stream())
                        .filter(alias -> alias.json().equals(constant))
                        .map(DocumentNode::key))
                .ifPresent(annotations::add);
        return annotations;
    }

    /** Alternatives that are each a list of values are an enum. */
    private static List<JsonNode> constantsOf(List<DocumentNode> alternatives) {
        List<List<JsonNode>> each = alternatives.stream()
                .map(alternative -> new ResolvedSchema(alternative).values())
                .toList();
        return each.stream().anyMatch(List::isEmpty)
                ? List.of()
                : each.stream().flatMap(List::stream).distinct().toList();
    }

    private List<DocumentNode> alternatives(ResolvedSchema schema) {
        List<List<DocumentNode>> open = schema.openChoices();
        if (open.size() > 1) {
            remarks.inexpressible(schema.place(), "has several lists of alternatives.", "only the first counts");
        }
        if (!open.isEmpty()) {
            return open.get(0);
        }
        // AsyncAPI's own way: the parent has the discriminator, and each child extends the parent.
        List<DocumentNode> children = schema.parts().stream()
                .filter(part -> part.json().has("discriminator")
                        && !part.json().has("oneOf")
                        && !part.json().has("anyOf"))
                .limit(1)
                .flatMap(parent -> document.at("components", "schemas").children().stream()
                        .filter(child -> child.child("allOf").children().stream()
                                .anyMatch(part -> part.resolved().isSame(parent))))
                .toList();
        return children.stream().anyMatch(schema::includes) ? List.of() : children;
    }

    private Optional<TypeDefinition> union(
            ResolvedSchema schema, List<DocumentNode> alternatives, TypeNaming naming, List<DocumentNode> headers) {
        List<?> key = List.of(Kind.UNION, places(schema.structure()), places(headers));
        if (known.containsKey(key)) {
            return Optional.ofNullable(known.get(key));
        }
        ConstraintAnnotations.refuseOnRecord(schema, remarks);
        Optional<DocumentNode> discriminator = schema.first("discriminator");
        Map<String, DocumentNode> mapping = new LinkedHashMap<>();
        discriminator.ifPresent(given -> given.child("mapping")
                .children()
                .forEach(entry -> mapping.putIfAbsent(entry.json().asText().replaceAll(".*/", ""), entry)));
        List<Member> members = new ArrayList<>();
        for (DocumentNode alternative : alternatives) {
            String defined = alternative.resolved().definedName().orElse("");
            DocumentNode mapped = mapping.get(defined);
            members.add(new Member(
                    mapped == null ? defined : mapped.key(),
                    new ResolvedSchema(alternative).name(),
                    Stream.concat(Stream.of(alternative), schema.structure().stream())
                            .toList(),
                    headersOfCase(headers, alternative.child(JsonSchemas.CASE))));
        }
        Optional<TypeDefinition> union = UnionLayout.of(
                        members,
                        discriminator.flatMap(given -> given.text()
                                .or(() -> given.child("propertyName").text())))
                .map(layout -> union(layout, naming, schema.ownDescription()));
        union.ifPresent(definition -> known.put(key, definition));
        return union;
    }

    TypeDefinition union(UnionLayout layout, TypeNaming naming, Optional<String> description) {
        TypeDefinition union = define(Kind.UNION, naming, description);
        union.tagged = layout.tagged();
        layout.typeInfo().ifPresent(union.annotations::add);
        for (Member member : layout.members()) {
            TypeNaming own = TypeNaming.of(layout.tagged() ? member.tag() : naming.name() + member.tag(), naming.name())
                    .unless(member.name());
            union.cases.put(
                    member.tag(),
                    record(
                            new ResolvedSchema(member.schemas()),
                            own,
                            member.headers(),
                            layout.tagField(),
                            layout.typeInfo().map(AnnotationSpec::toString).orElse("")));
        }
        return union;
    }

    /** The export gives each case its own headers, if they differ. */
    private static List<DocumentNode> headersOfCase(List<DocumentNode> headers, DocumentNode label) {
        return headers.stream()
                .map(all -> all.at("anyOf").children().stream()
                        .filter(each -> label.exists()
                                && each.child(JsonSchemas.CASE).json().equals(label.json()))
                        .findFirst()
                        .orElse(all))
                .toList();
    }

    TypeDefinition record(
            ResolvedSchema schema,
            TypeNaming naming,
            List<DocumentNode> headers,
            Optional<String> tagField,
            String inherits) {
        return known.computeIfAbsent(
                List.of(
                        naming.given() ? naming.name() : "",
                        places(schema.structure()),
                        places(headers),
                        tagField,
                        inherits),
                unused -> {
                    TypeDefinition definition = define(Kind.RECORD, naming, schema.ownDescription());
                    definition.inherits = inherits;
                    unfilled.add(() -> components.fill(definition, schema, headers, tagField));
                    return definition;
                });
    }

    private static List<String> places(List<DocumentNode> nodes) {
        return nodes.stream().map(DocumentNode::place).toList();
    }
}
