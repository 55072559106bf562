package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The JSON Schemas of one message type. For one thread. */
public final class JsonSchemas {
    /** On each alternative of a union: the name that it has on the wire. */
    public static final String CASE = "x-case";

    /** The constraints that JSON Schema has no keyword for. */
    public static final String CONSTRAINTS = "x-constraints";

    /** The pattern of {@code @NotBlank}. Java and JavaScript disagree on what else is white space. */
    public static final String NOT_BLANK = "[^\\t\\n\\r ]";

    private final WrittenTypes mapping;
    private final JavaType type;

    public JsonSchemas(Schema<?> schema) {
        this.mapping = new WrittenTypes(schema.mapper());
        this.type = mapping.mapper().constructType(schema.type());
    }

    /** The body's schema, for a document in which it will stand at this reference. */
    public ObjectNode payload(String home) {
        ObjectNode schema = new ObjectDefinitions(mapping).generate(type);
        // A definition may be in the tree twice, so the references are rewritten in a copy.
        ObjectNode copy = schema.deepCopy();
        relocate(copy, home);
        return copy;
    }

    private static void relocate(JsonNode node, String home) {
        if (node instanceof ObjectNode object && object.path("$ref").isTextual()) {
            object.put("$ref", home + object.get("$ref").asText().substring(1));
        }
        node.forEach(child -> relocate(child, home));
    }

    /** The typed headers, if there are any. */
    public Optional<ObjectNode> headers() {
        List<WrittenTypes.Case> cases = mapping.cases(type);
        List<ObjectNode> each = records().map(this::headers).toList();
        if (each.stream().distinct().count() <= 1) {
            return each.stream().findFirst().filter(schema -> schema.has("properties"));
        }
        ObjectNode schema = ScalarSchemas.typed("object");
        for (WrittenTypes.Case member : cases) {
            schema.withArray("anyOf").add(each.get(member.position()).put(CASE, member.label()));
        }
        return Optional.of(schema);
    }

    private ObjectNode headers(JavaType owner) {
        ObjectNode schema = ScalarSchemas.typed("object");
        for (WrittenMember header : mapping.headers(owner)) {
            schema.withObjectProperty("properties")
                    .set(header.name(), ValueSchemas.inHeaders(mapping).of(header));
            if (header.required()) {
                schema.withArrayProperty("required").add(header.name());
            }
        }
        return schema;
    }

    /** The AsyncAPI parameter for the component that fills a word of the routing key. */
    public ObjectNode parameter(String component) {
        ObjectNode parameter = JsonNodeFactory.instance.objectNode();
        records().findFirst().ifPresent(owner -> {
            describe(mapping.body(owner), component, "payload", parameter);
            describe(mapping.headers(owner), component, "header", parameter);
        });
        return parameter;
    }

    private void describe(List<WrittenMember> members, String component, String part, ObjectNode parameter) {
        for (WrittenMember member : members) {
            if (member.javaName().equals(component)) {
                ObjectNode value = ValueSchemas.inHeaders(mapping).of(member);
                parameter.put(
                        "description",
                        value.path("description").asText("The message's " + member.name() + ", as one word."));
                value.path("enum")
                        .forEach(constant -> parameter.withArray("enum").add(constant.asText()));
                parameter.put(
                        "location",
                        "$message." + part + "#" + JsonPointer.empty().appendProperty(member.name()));
            }
        }
    }

    private Stream<JavaType> records() {
        List<WrittenTypes.Case> cases = mapping.cases(type);
        return cases.isEmpty() ? Stream.of(type) : cases.stream().map(WrittenTypes.Case::type);
    }
}
