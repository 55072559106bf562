package io.github.amqpcontract.tools.types;

import com.fasterxml.jackson.databind.node.TextNode;
import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import io.github.amqpcontract.ErrorCode;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.document.ExportedMessage;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import io.github.amqpcontract.tools.types.TypeDefinition.Kind;
import io.github.amqpcontract.wire.MessageVersion;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the payload type of each message in one document. For one thread. */
public final class PayloadTypes {
    private static final CodeBlock BYTES = CodeBlock.of("$T.bytes()", Schema.class);
    static final CodeBlock TEXT = CodeBlock.of("$T.text()", Schema.class);
    private static final String AS_BYTES = "the body is carried as bytes, unchecked";

    private final SchemaTypes schemas;
    private final Remarks remarks;
    private final Map<List<String>, PayloadType> known = new HashMap<>();
    private @Nullable TypeClasses sameTypes;

    public PayloadTypes(DocumentNode document, boolean exported, Remarks remarks) {
        this.schemas = new SchemaTypes(document, exported, remarks);
        this.remarks = remarks;
    }

    /** Gives this Java name to the field or header at a location, in each type that is made from now on. */
    public void prefer(String location, String name) {
        schemas.components().prefer(location, name);
    }

    /** The type of a place that carries any of these messages. The name is for their union. */
    public PayloadType of(List<MessageSchema> given, String name, DocumentNode place) {
        Map<String, MessageSchema> messages = new LinkedHashMap<>();
        given.forEach(message -> messages.putIfAbsent(message.node().place(), message));
        List<String> key = List.copyOf(messages.keySet());
        PayloadType type = known.get(key);
        if (type == null) {
            type = choose(List.copyOf(messages.values()), name, place);
            known.put(key, type);
            schemas.fillAll();
        }
        return type;
    }

    private PayloadType choose(List<MessageSchema> messages, String name, DocumentNode place) {
        if (messages.isEmpty()) {
            remarks.note(place, "It names no message, so its body is carried as bytes.");
            return PayloadType.of(BYTES);
        }
        if (messages.size() == 1) {
            return of(messages.get(0)).inVersion(version(messages.get(0)));
        }
        List<PayloadType> each = messages.stream()
                .map(message -> of(List.of(message), name, place))
                .toList();
        if (each.stream().allMatch(type -> haveOneShape(type, each.get(0)))) {
            return each.get(0);
        }
        List<UnionLayout.Member> members = messages.stream()
                .map(message -> new UnionLayout.Member(
                        "",
                        new ResolvedSchema(message.payload()).name().or(() -> Optional.of(message.name())),
                        List.of(message.payload()),
                        message.headers()))
                .toList();
        boolean json = messages.stream().allMatch(message -> message.isJson() && message.hasJsonSchema());
        return UnionLayout.of(members, Optional.empty())
                .filter(unused -> json)
                .map(layout -> PayloadType.of(schemas.union(layout, TypeNaming.of(name, ""), Optional.empty())))
                .orElseGet(() -> {
                    remarks.inexpressible(
                            place,
                            "carries several messages that no constant field or required field of their own tells apart.",
                            AS_BYTES);
                    return PayloadType.of(BYTES);
                });
    }

    private PayloadType of(MessageSchema message) {
        if (!message.isJson() || !message.hasJsonSchema()) {
            refuseHeaders(message);
            return PayloadType.of(otherFormat(message));
        }
        if (!message.payload().exists()) {
            remarks.note(message.node(), "It has no payload schema, so its body is carried as bytes.");
            refuseHeaders(message);
            return PayloadType.of(BYTES);
        }
        ResolvedSchema body = new ResolvedSchema(message.payload());
        TypeNaming naming = TypeNaming.of(message.name(), "");
        ValueType type = schemas.body(body, naming, message.headers());
        TypeDefinition definition = type.defined();
        if (definition == null || definition.kind == Kind.ENUM) {
            refuseHeaders(message);
        }
        if (definition == null) {
            // A route takes a class, which can have neither type arguments nor constraints.
            definition = schemas.define(Kind.WRAPPER, naming, body.description());
            definition.fields.add(new RecordField("value", "", false, type, List.of(), Optional.empty()));
        }
        if (definition.description.isEmpty()) {
            definition.description = message.description();
        }
        return new PayloadType(
                definition,
                CodeBlock.of(""),
                message.node().child(JsonSchemas.LENIENT).json().asBoolean(),
                1);
    }

    private int version(MessageSchema message) {
        DocumentNode upgrades = message.node().child(ExportedMessage.UPGRADES);
        if (upgrades.exists()) {
            remarks.note(
                    upgrades,
                    "An upgrade is code, so the schema does not read the versions "
                            + upgrades.children().stream()
                                    .map(DocumentNode::key)
                                    .toList() + ". Add upgrade() for each that may still come.");
        }
        return Math.max(1, message.node().child(ExportedMessage.VERSION).json().asInt(1));
    }

    private void refuseHeaders(MessageSchema message) {
        message.headers().stream()
                .filter(headers -> !Set.of(MessageVersion.HEADER)
                        .containsAll(new ResolvedSchema(headers).properties().keySet()))
                .forEach(headers -> remarks.inexpressible(
                        headers,
                        "are headers of a message whose body is no JSON object with properties.",
                        "they are not checked"));
    }

    private CodeBlock otherFormat(MessageSchema message) {
        ResolvedSchema body = new ResolvedSchema(message.payload());
        boolean describesMore = !message.hasJsonSchema()
                || !List.of("string").containsAll(body.types())
                || Stream.of("pattern", "enum", "minLength", "maxLength", "oneOf", "anyOf")
                        .anyMatch(keyword -> body.first(keyword).isPresent());
        String contentType = message.contentType().isEmpty() ? "application/octet-stream" : message.contentType();
        boolean text = contentType.matches("(?i)text/plain\\s*(;.*)?");
        if (describesMore) {
            remarks.inexpressible(
                    message.payload(),
                    "describes a body of " + (message.hasJsonSchema() ? contentType : message.schemaFormat())
                            + ", and types are generated only for JSON with a JSON Schema.",
                    text ? "the body is carried as text, unchecked" : AS_BYTES);
        }
        if (text || contentType.equals("application/octet-stream")) {
            return text ? TEXT : BYTES;
        }
        CodeBlock format = CodeBlock.of(
                "$T.of(byte[].class, $S, (bytes, limits) -> bytes, (message, limits) -> message.body())",
                Format.class,
                contentType);
        return CodeBlock.of(
                "$T.from($L$L)",
                Schema.class,
                format,
                message.payload().json().isTextual()
                        ? CodeBlock.of(
                                "\n.describedAs($S, $T.valueOf($S))",
                                message.schemaFormat(),
                                TextNode.class,
                                message.payload().text().orElse(""))
                        : "");
    }

    /** The declared errors of an RPC that the library exported: one record, or a sealed interface of them. */
    public Optional<PayloadType> errors(List<MessageSchema> messages, String name) {
        Map<String, TypeDefinition> errors = new LinkedHashMap<>();
        for (MessageSchema message : messages) {
            String code = message.errorCode().orElseThrow();
            ResolvedSchema data =
                    new ResolvedSchema(message.payload().at("properties").child("data"));
            if (!message.isJson() || !data.types().equals(List.of("object"))) {
                remarks.inexpressible(message.node(), "is an error that is not a JSON object.", "it is not declared");
                continue;
            }
            TypeDefinition error = schemas.record(
                    data,
                    TypeNaming.of(message.name(), name).unless(data.name()),
                    message.headers(),
                    Optional.empty(),
                    code);
            if (error.annotations.isEmpty()) {
                error.annotations.add(AnnotationSpec.builder(ErrorCode.class)
                        .addMember("value", "$S", code)
                        .build());
            }
            errors.put(code, error);
        }
        schemas.fillAll();
        int version = messages.stream().mapToInt(this::version).max().orElse(1);
        Optional<PayloadType> all = errors.size() > 1
                ? Optional.of(sealed(errors.values(), name))
                : errors.values().stream().findFirst().map(PayloadType::of);
        return all.map(type -> type.inVersion(version));
    }

    /** A sealed interface over the types of several routes, if all are records that can be its cases. */
    public Optional<PayloadType> family(List<PayloadType> members, String name) {
        List<TypeDefinition> records = members.stream()
                .flatMap(member -> Stream.ofNullable(member.definition()))
                .filter(member -> member.kind == Kind.RECORD
                        && member.fields.stream()
                                .noneMatch(field -> field.wireName().equals("type")
                                        || field.name().equals("type")))
                .toList();
        return records.size() == members.size() ? Optional.of(sealed(records, name)) : Optional.empty();
    }

    private PayloadType sealed(Collection<TypeDefinition> records, String name) {
        TypeDefinition union = schemas.define(Kind.UNION, TypeNaming.of(name, ""), Optional.empty());
        records.forEach(member -> union.cases.put("#" + union.cases.size(), member));
        return PayloadType.of(union);
    }

    /** Whether both will be the one Java type. */
    public boolean areOneType(PayloadType one, PayloadType other) {
        return (one.definition() == null || other.definition() == null)
                ? one.equals(other)
                : classes().same(one.definition(), other.definition());
    }

    /** Whether both read the same messages, whatever they are called. */
    public boolean haveOneShape(PayloadType one, PayloadType other) {
        return (one.definition() == null || other.definition() == null)
                ? one.equals(other)
                : new TypeClasses(List.of(one.definition(), other.definition()), TypeDefinition::outline)
                        .same(one.definition(), other.definition());
    }

    private TypeClasses classes() {
        if (sameTypes == null || sameTypes.size() != schemas.definitions().size()) {
            // A union is what its cases are: it is often named after each field that holds it.
            sameTypes = new TypeClasses(
                    schemas.definitions(),
                    definition -> (definition.tagged ? "" : definition.naming.name()) + " " + definition.outline());
        }
        return sameTypes;
    }

    /** Names the types that these payloads need, for the class that will hold them. */
    public TypeWriter writer(ClassName holder, List<PayloadType> used) {
        return new TypeWriter(holder, used, classes());
    }
}
