package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The document's {@code components}: each message and its schema, once. */
final class MessageComponents {
    private final ObjectNode components = JsonNodeFactory.instance.objectNode();
    private final UniqueIds ids = new UniqueIds();
    private final Map<Schema<?>, String> plain = new HashMap<>();
    private final Map<Schema<?>, String> errors = new HashMap<>();

    private final boolean readsLeniently;

    /** @param readsLeniently whether the contract reads every schema as a lenient one */
    MessageComponents(boolean readsLeniently) {
        this.readsLeniently = readsLeniently;
    }

    ObjectNode components() {
        return components;
    }

    /** Adds a message unless it is there, and gives its name. */
    String add(Schema<?> schema) {
        return addOnce(plain, schema, this::define);
    }

    /** As {@link #add}, for the reply that carries a declared error. */
    String addError(String code, Schema<?> schema) {
        return addOnce(errors, schema, error -> defineError(code, error));
    }

    /** Each earlier version that the schema reads is a message of its own. */
    private String addOnce(Map<Schema<?>, String> known, Schema<?> schema, Function<Schema<?>, String> definition) {
        String id = known.get(schema);
        if (id != null) {
            return id;
        }
        id = definition.apply(schema);
        known.put(schema, id);
        ObjectNode message = message(id);
        if (schema.version() != 1) {
            message.put(ExportedMessage.VERSION, schema.version());
            requireHeader(message, MessageVersion.HEADER).put("type", "integer").put("const", schema.version());
        }
        schema.upgrades()
                .forEach((version, earlier) -> message.withObjectProperty(ExportedMessage.UPGRADES)
                        .put(version.toString(), addOnce(known, earlier.version(version), definition)));
        return id;
    }

    private String defineError(String code, Schema<?> error) {
        String id = define(error);
        ObjectNode message = message(id).put("summary", "The declared error " + code + ".");
        requireHeader(message, Names.ERROR_CODE).put("type", "string").put("const", code);
        if (!isJson(error)) {
            return id;
        }
        moveMessageOutOf(message.withObjectProperty("headers"));
        ObjectNode envelope = message.objectNode().put("type", "object");
        envelope.putObject("properties").putObject("message").put("type", "string");
        envelope.withObjectProperty("properties").set("data", message.get("payload"));
        envelope.putArray("required").add("message").add("data");
        message.set("payload", envelope);
        return id;
    }

    /** Gives the header's schema, to be filled in. */
    private static ObjectNode requireHeader(ObjectNode message, String name) {
        ObjectNode headers = message.withObjectProperty("headers").put("type", "object");
        ObjectNode schema = headers.withObjectProperty("properties").putObject(name);
        headers.withArrayProperty("required").add(name);
        return schema;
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
            boolean lenient = schema.equals(schema.lenient());
            payload = schemas.payload(home, lenient || readsLeniently);
            if (lenient) {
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
