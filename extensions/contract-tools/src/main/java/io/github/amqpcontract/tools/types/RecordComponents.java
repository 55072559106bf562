package io.github.amqpcontract.tools.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.palantir.javapoet.AnnotationSpec;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import io.github.amqpcontract.tools.types.ScalarTypes.Position;
import io.github.amqpcontract.tools.types.TypeDefinition.Kind;
import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives a record its components: one for each header and each property. For one thread. */
final class RecordComponents {
    /** A constructor takes 254 parameters, and a long or a double counts twice. */
    private static final int MAX_SLOTS = 250;

    private static final List<String> METHODS =
            List.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");
    /** Set by the broker or the library, and so never a component. */
    private static final Pattern RESERVED_HEADER = Pattern.compile(
            "CC|BCC|x-(death|delivery-count|acquired-count|retry-count|last-error"
                    + "|first-failure-timestamp|stream-offset|publish-sequence|dropped-headers|failed-.*|failure-kind|(original|first-death|last-death|amqp-contract)-.*)");

    /** Finds the type of one value. */
    interface ValueTypes {
        ValueType of(ResolvedSchema schema, TypeNaming naming, Position position);
    }

    private final DocumentNode document;
    private final boolean exported;
    private final Remarks remarks;
    private final ValueTypes types;
    private final Map<String, String> preferredNames = new HashMap<>();

    RecordComponents(DocumentNode document, boolean exported, Remarks remarks, ValueTypes types) {
        this.document = document;
        this.exported = exported;
        this.remarks = remarks;
        this.types = types;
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

    void fill(TypeDefinition definition, ResolvedSchema schema, List<DocumentNode> headers, Optional<String> tagField) {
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
            addHeaders(definition, new ResolvedSchema(headers), names);
        }
        Set<String> required = schema.required();
        body.forEach((wire, schemas) -> addField(
                definition,
                wire,
                Objects.requireNonNull(javaNames.get(wire)),
                new ResolvedSchema(schemas),
                required.contains(wire)));
        if (definition.fields.stream()
                        .mapToInt(field -> field.type().is(long.class, double.class) ? 2 : 1)
                        .sum()
                > MAX_SLOTS) {
            throw schema.place().unreadable("has more properties than a Java record can.");
        }
    }

    private void addField(TypeDefinition owner, String wire, String name, ResolvedSchema schema, boolean required) {
        if (wire.isEmpty() || wire.length() > 1_000) {
            remarks.inexpressible(schema.place(), "has a name that is empty or too long.", "it is ignored");
            return;
        }
        ValueType type = types.of(schema, TypeNaming.of(name, owner.naming.name()), Position.BODY);
        List<AnnotationSpec> annotations = new ArrayList<>();
        AnnotationSpec.Builder property = AnnotationSpec.builder(JsonProperty.class);
        if (!name.equals(wire)) {
            property.addMember("value", "$S", wire);
        }
        // A reader would fill the default in, and so accept what another tool's document refuses as missing.
        schema.first("default")
                .filter(value -> value.json().isValueNode() && (exported || !required))
                .flatMap(DocumentNode::text)
                .ifPresent(value -> property.addMember("defaultValue", "$S", value));
        if (!property.build().members().isEmpty()) {
            annotations.add(property.build());
        }
        aliases(schema.all(JsonSchemas.ALIASES)
                        .flatMap(list -> list.children().stream())
                        .flatMap(alias -> alias.text().stream()))
                .ifPresent(annotations::add);
        if (schema.isNullable() && (required || exported)) {
            annotations.add(AnnotationSpec.builder(JsonInclude.class)
                    .addMember("value", "$T.ALWAYS", JsonInclude.Include.class)
                    .build());
        }
        marks(schema).ifPresent(annotations::add);
        owner.fields.add(new RecordField(
                name,
                wire,
                false,
                required && !schema.isNullable() ? type : type.optional(),
                annotations,
                schema.description()));
    }

    /** The message id is never sensitive. */
    private static Optional<AnnotationSpec> marks(ResolvedSchema schema) {
        if (schema.first(JsonSchemas.MESSAGE_ID).isPresent()) {
            return Optional.of(AnnotationSpec.builder(MessageId.class).build());
        }
        return Optional.of(AnnotationSpec.builder(Sensitive.class).build())
                .filter(unused -> schema.json(JsonSchemas.SENSITIVE).asBoolean());
    }

    static Optional<AnnotationSpec> aliases(Stream<String> names) {
        AnnotationSpec.Builder aliases = AnnotationSpec.builder(JsonAlias.class);
        names.filter(name -> name.length() <= 1_000).forEach(name -> aliases.addMember("value", "$S", name));
        return Optional.of(aliases.build())
                .filter(annotation -> !annotation.members().isEmpty());
    }

    private void addHeaders(TypeDefinition owner, ResolvedSchema headers, JavaNames names) {
        if (!headers.openChoices().isEmpty()) {
            remarks.inexpressible(headers.place(), "gives the headers alternatives.", "they are not checked");
        }
        Set<String> required = headers.required();
        headers.properties().forEach((wire, schemas) -> {
            ResolvedSchema schema = new ResolvedSchema(schemas);
            if (wire.equals(Names.ERROR_CODE) || wire.equals(MessageVersion.HEADER)) {
                return;
            }
            if (RESERVED_HEADER.matcher(wire).matches() || (!exported && wire.equals("__TypeId__"))) {
                remarks.note(
                        schema.place(),
                        "The broker or the library looks after this header, so the record does not have it.");
                return;
            }
            String wanted = javaName(true, wire);
            ValueType type = types.of(schema, TypeNaming.of(wanted, owner.naming.name()), Position.HEADER);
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
            marks(schema).ifPresent(annotations::add);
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
