package io.github.amqpcontract.tools.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.palantir.javapoet.AnnotationSpec;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.types.ScalarTypes.Position;
import io.github.amqpcontract.tools.types.TypeDefinition.Kind;
import io.github.amqpcontract.tools.types.UnionLayout.Member;
import io.github.amqpcontract.wire.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the Java type of each schema in one document. For one thread. */
final class SchemaTypes {
    private static final String CASES_UNCLEAR =
            "has alternatives that are not objects which a constant field, a discriminator or a required field of their own tells apart.";
    private static final String ANY_JSON = "it takes any JSON";

    private static final int MAX_TYPES = 2_000;
    private static final int MAX_DEPTH = 32;
    private static final int MAX_CONSTANTS = 2_000;
    /** A constructor takes 254 parameters, and a long or a double counts twice. */
    private static final int MAX_SLOTS = 250;

    private static final List<String> METHODS =
            List.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");
    /** Set by the broker or the library, and so never a component. */
    private static final Pattern RESERVED_HEADER = Pattern.compile(
            "CC|BCC|x-(death|delivery-count|acquired-count|retry-count|last-error"
                    + "|first-failure-timestamp|stream-offset|publish-sequence|dropped-headers|failed-.*|failure-kind|(original|first-death|last-death|amqp-contract)-.*)");

    private final DocumentNode document;
    private final boolean exported;
    private final Remarks remarks;
    private final ScalarTypes scalars;
    private final List<TypeDefinition> definitions = new ArrayList<>();
    private final Map<String, String> preferredNames = new HashMap<>();
    private final Map<List<?>, TypeDefinition> known = new HashMap<>();
    /** Records are filled in one after another, so that a long chain of them takes no stack. */
    private final Deque<Runnable> unfilled = new ArrayDeque<>();

    SchemaTypes(DocumentNode document, boolean exported, Remarks remarks) {
        this.document = document;
        this.exported = exported;
        this.remarks = remarks;
        this.scalars = new ScalarTypes(exported);
    }

    /** Gives this Java name to the field or header at a location such as {@code $message.header#/x-account}. */
    void prefer(String location, String name) {
        preferredNames.put(location, JavaNames.component(name));
    }

    private String javaName(boolean header, String wire) {
        String location = "$message." + (header ? "header" : "payload") + "#/"
                + wire.replace("~", "~0").replace("/", "~1");
        return preferredNames.getOrDefault(
                location, JavaNames.component(header ? wire.replaceFirst("(?i)^x-", "") : wire));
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
    ValueType body(SchemaParts schema, TypeNaming naming, List<DocumentNode> headers) {
        return type(schema, naming, headers, Position.BODY, 0);
    }

    private ValueType type(
            SchemaParts schema, TypeNaming place, List<DocumentNode> headers, Position position, int depth) {
        if (depth > MAX_DEPTH) {
            throw schema.place().unreadable("nests lists and maps in a cycle, or over " + MAX_DEPTH + " deep.");
        }
        if (schema.place().json().isBoolean() && !schema.place().json().asBoolean()) {
            remarks.inexpressible(schema.place(), "forbids a value, which a Java type cannot.", ANY_JSON);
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
        return ConstraintAnnotations.apply(schema, plain, remarks);
    }

    private boolean isRecord(SchemaParts schema) {
        return !schema.properties().isEmpty()
                || (exported && schema.first("title").isPresent())
                || (schema.first("patternProperties").isEmpty()
                        && schema.text("additionalProperties").equals("false"));
    }

    private ValueType list(SchemaParts schema, TypeNaming naming, int depth) {
        Optional<DocumentNode> tuple = Stream.concat(schema.all("prefixItems"), schema.all("items"))
                .filter(items -> items.json().isArray())
                .findFirst();
        tuple.ifPresent(items -> remarks.inexpressible(
                items, "gives each position its own type, which a list cannot.", "the list takes any JSON"));
        return ValueType.of(
                List.class,
                tuple.isPresent() ? ValueType.ANY : element(schema.all("items").toList(), naming.singular(), depth));
    }

    private ValueType map(SchemaParts schema, TypeNaming naming, int depth) {
        List<DocumentNode> names = schema.all("propertyNames").toList();
        ValueType key = names.isEmpty()
                ? ValueType.ANY
                : type(
                        new SchemaParts(names).asText(),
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
        SchemaParts schema = new SchemaParts(schemas);
        ValueType type = type(schema, naming, List.of(), Position.BODY, depth + 1);
        return schema.isNullable() && !type.is(Object.class) ? type.optional() : type;
    }

    private Optional<ValueType> enumeration(SchemaParts schema, List<JsonNode> values, TypeNaming naming) {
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
                List.of(naming.given() || values.size() == 1 ? naming.name() : "", values), unused -> {
                    TypeDefinition definition =
                            define(Kind.ENUM, naming, naming.given() ? schema.ownDescription() : Optional.empty());
                    definition.constants.addAll(values);
                    return definition;
                })));
    }

    /** Alternatives that are each a list of values are an enum. */
    private static List<JsonNode> constantsOf(List<DocumentNode> alternatives) {
        List<List<JsonNode>> each = alternatives.stream()
                .map(alternative -> new SchemaParts(alternative).values())
                .toList();
        return each.stream().anyMatch(List::isEmpty)
                ? List.of()
                : each.stream().flatMap(List::stream).distinct().toList();
    }

    private List<DocumentNode> alternatives(SchemaParts schema) {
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
            SchemaParts schema, List<DocumentNode> alternatives, TypeNaming naming, List<DocumentNode> headers) {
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
                    new SchemaParts(alternative).name(),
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
                            new SchemaParts(member.schemas()),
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
            SchemaParts schema,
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
                    unfilled.add(() -> fill(definition, schema, headers, tagField));
                    return definition;
                });
    }

    private static List<String> places(List<DocumentNode> nodes) {
        return nodes.stream().map(DocumentNode::place).toList();
    }

    private void fill(
            TypeDefinition definition, SchemaParts schema, List<DocumentNode> headers, Optional<String> tagField) {
        ConstraintAnnotations.refuseOnRecord(schema, remarks);
        for (DocumentNode rest : Stream.concat(schema.all("additionalProperties"), schema.all("unevaluatedProperties"))
                .toList()) {
            if (rest.json().isBoolean() && !rest.json().asBoolean()) {
                remarks.note(
                        document,
                        "Where the document forbids unknown fields, a contract ignores them, so that a producer can add one.");
            } else if (!rest.json().isEmpty()) {
                remarks.inexpressible(
                        rest,
                        "gives a type to fields beside the named ones, which a record cannot hold.",
                        "they are ignored");
            }
        }
        Map<String, List<DocumentNode>> body = schema.properties();
        tagField.ifPresent(body::remove);
        JavaNames names =
                new JavaNames(Stream.concat(METHODS.stream(), tagField.stream()).toList());
        // A field whose name will do in Java keeps it, so that no other is read in its place.
        Map<String, String> javaNames = new HashMap<>();
        body.keySet().stream()
                .sorted(Comparator.comparing(wire -> !javaName(false, wire).equals(wire)))
                .forEach(wire ->
                        javaNames.put(wire, names.claim(javaName(false, wire), javaName(false, wire) + "Value")));
        if (!headers.isEmpty()) {
            addHeaders(definition, new SchemaParts(headers), names);
        }
        Set<String> required = schema.required();
        body.forEach((wire, schemas) -> addField(
                definition,
                wire,
                Objects.requireNonNull(javaNames.get(wire)),
                new SchemaParts(schemas),
                required.contains(wire)));
        if (definition.fields.stream()
                        .mapToInt(field -> field.type().is(long.class, double.class) ? 2 : 1)
                        .sum()
                > MAX_SLOTS) {
            throw schema.place().unreadable("has more properties than a Java record can.");
        }
    }

    private void addField(TypeDefinition owner, String wire, String name, SchemaParts schema, boolean required) {
        if (wire.isEmpty() || wire.length() > 1_000) {
            remarks.inexpressible(schema.place(), "has a name that is empty or too long.", "it is ignored");
            return;
        }
        ValueType type = type(schema, TypeNaming.of(name, owner.naming.name()), List.of(), Position.BODY, 0);
        List<AnnotationSpec> annotations = new ArrayList<>();
        AnnotationSpec.Builder property = AnnotationSpec.builder(JsonProperty.class);
        if (!name.equals(wire)) {
            property.addMember("value", "$S", wire);
        }
        schema.first("default")
                .filter(value -> value.json().isValueNode())
                .flatMap(DocumentNode::text)
                .ifPresent(value -> property.addMember("defaultValue", "$S", value));
        if (!property.build().members().isEmpty()) {
            annotations.add(property.build());
        }
        if (schema.isNullable() && (required || exported)) {
            annotations.add(AnnotationSpec.builder(JsonInclude.class)
                    .addMember("value", "$T.ALWAYS", JsonInclude.Include.class)
                    .build());
        }
        if (schema.first(JsonSchemas.MESSAGE_ID).isPresent()) {
            annotations.add(AnnotationSpec.builder(MessageId.class).build());
        }
        owner.fields.add(new RecordField(
                name,
                wire,
                false,
                required && !schema.isNullable() ? type : type.optional(),
                annotations,
                schema.description()));
    }

    private void addHeaders(TypeDefinition owner, SchemaParts headers, JavaNames names) {
        if (!headers.openChoices().isEmpty()) {
            remarks.inexpressible(headers.place(), "gives the headers alternatives.", "they are not checked");
        }
        Set<String> required = headers.required();
        headers.properties().forEach((wire, schemas) -> {
            SchemaParts schema = new SchemaParts(schemas);
            if (wire.equals(Names.ERROR_CODE)) {
                return;
            }
            if (RESERVED_HEADER.matcher(wire).matches() || (!exported && wire.equals("__TypeId__"))) {
                remarks.note(
                        schema.place(),
                        "The broker or the library looks after this header, so the record does not have it.");
                return;
            }
            String wanted = javaName(true, wire);
            ValueType type = type(schema, TypeNaming.of(wanted, owner.naming.name()), List.of(), Position.HEADER, 0);
            boolean scalar = type.defined() == null
                    ? !type.is(Object.class, List.class, Map.class)
                    : type.defined().kind == Kind.ENUM;
            if (!scalar || wire.isBlank() || wire.getBytes(UTF_8).length > 255) {
                remarks.inexpressible(
                        schema.place(), "is not a header with a short name and one plain value.", "it is not checked");
                return;
            }
            List<AnnotationSpec> annotations = new ArrayList<>(List.of(AnnotationSpec.builder(Header.class)
                    .addMember("value", "$S", wire)
                    .build()));
            if (schema.first(JsonSchemas.MESSAGE_ID).isPresent()) {
                annotations.add(AnnotationSpec.builder(MessageId.class).build());
            }
            boolean present = required.contains(wire) && !schema.isNullable();
            owner.fields.add(new RecordField(
                    names.claim(wanted, wanted + "Header"),
                    wire,
                    true,
                    present ? type : type.optional(),
                    annotations,
                    schema.description()));
        });
    }
}
