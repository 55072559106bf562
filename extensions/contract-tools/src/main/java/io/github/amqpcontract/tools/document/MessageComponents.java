package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.wire.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The document's {@code components}: each message and its schema, once. */
final class MessageComponents {
    private final ObjectNode components = JsonNodeFactory.instance.objectNode();
    private final UniqueIds ids = new UniqueIds();
    private final Map<Schema<?>, String> plain = new HashMap<>();
    private final Map<Schema<?>, String> errors = new HashMap<>();

    ObjectNode components() {
        return components;
    }

    /** Adds a message unless it is there, and gives its name. */
    String add(Schema<?> schema) {
        return plain.computeIfAbsent(schema, this::define);
    }

    /** As {@link #add}, for the reply that carries a declared error. */
    String addError(String code, Schema<?> schema) {
        return errors.computeIfAbsent(schema, error -> {
            String id = define(error);
            ObjectNode message = message(id).put("summary", "The declared error " + code + ".");
            ObjectNode headers = message.withObjectProperty("headers").put("type", "object");
            headers.withObjectProperty("properties")
                    .putObject(Names.ERROR_CODE)
                    .put("type", "string")
                    .put("const", code);
            headers.withArrayProperty("required").add(Names.ERROR_CODE);

            if (!isJson(error)) {
                return id;
            }
            moveMessageOutOf(headers);
            ObjectNode envelope = message.objectNode().put("type", "object");
            envelope.putObject("properties").putObject("message").put("type", "string");
            envelope.withObjectProperty("properties").set("data", message.get("payload"));
            envelope.putArray("required").add("message").add("data");
            message.set("payload", envelope);
            return id;
        });
    }

    /** Marks a request or reply as carrying AMQP's correlation id. */
    void correlate(String id) {
        message(id)
                .putObject("correlationId")
                .put("description", "In an RPC, the AMQP property correlation_id.")
                .put("location", "$message.header#/correlation_id");
    }

    /** An error's own message travels in the body, beside its data. */
    private static void moveMessageOutOf(ObjectNode headers) {
        headers.withObjectProperty("properties").remove(Rpc.ERROR_MESSAGE);
        List<JsonNode> required = JsonNodes.values(headers.path("required"))
                .filter(name -> !name.asText().equals(Rpc.ERROR_MESSAGE))
                .toList();
        headers.putArray("required").addAll(required);
    }

    private static boolean isJson(Schema<?> schema) {
        return schema.format()
                .map(format -> format.contentType().equals(ExportedDocument.DEFAULT_CONTENT_TYPE))
                .orElse(true);
    }

    /** What a schema's payload is called in the document. */
    static String name(Schema<?> schema) {
        return schema.type() == byte[].class ? "Bytes" : schema.type().getSimpleName();
    }

    private String define(Schema<?> schema) {
        String id = ids.next(name(schema));
        String home = "#/components/schemas/" + id;
        ObjectNode message = message(id).put("name", name(schema));
        JsonNode payload;
        if (schema.format().isPresent()) {
            message.put("contentType", schema.format().get().contentType());
            payload = describe(schema.format().get(), home);
        } else {
            JsonSchemas schemas = new JsonSchemas(schema);
            schemas.headers().ifPresent(headers -> message.set("headers", headers));
            payload = schemas.payload(home);
            if (schema.equals(schema.lenient())) {
                message.put(JsonSchemas.LENIENT, true);
            }
        }
        message.putObject("payload").put("$ref", home);
        components.withObjectProperty("schemas").set(id, payload);
        return id;
    }

    /** JSON Schema stands as it is, and any other language in AsyncAPI's wrapper. With no schema, anything is allowed. */
    private static JsonNode describe(Format<?> format, String home) {
        ObjectNode wrapper = JsonNodeFactory.instance.objectNode();
        if (format.schema().isEmpty()) {
            return wrapper;
        }
        JsonNode schema = format.schema().get();
        String language = format.schemaFormat().orElseThrow();
        if (language.startsWith("application/schema+json") && schema.isObject()) {
            relocate(schema, home);
            return schema;
        }
        return wrapper.put("schemaFormat", language).set("schema", schema);
    }

    /** Makes a schema's references to its own parts hold where it stands in the document. */
    private static void relocate(JsonNode node, String home) {
        if (node instanceof ObjectNode object && object.path("$ref").asText().startsWith("#")) {
            object.put("$ref", home + object.get("$ref").asText().substring(1));
        }
        node.forEach(child -> relocate(child, home));
    }

    private ObjectNode message(String id) {
        return components.withObjectProperty("messages").withObjectProperty(id);
    }
}
