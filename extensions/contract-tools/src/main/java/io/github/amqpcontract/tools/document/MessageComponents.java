package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.wire.Names;
import java.util.HashMap;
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

    private String define(Schema<?> schema) {
        String id = ids.next(schema.type().getSimpleName());
        String home = "#/components/schemas/" + id;
        JsonSchemas schemas = new JsonSchemas(schema);
        ObjectNode message = message(id).put("name", schema.type().getSimpleName());
        schemas.headers().ifPresent(headers -> message.set("headers", headers));
        message.putObject("payload").put("$ref", home);
        components.withObjectProperty("schemas").set(id, schemas.payload(home));
        return id;
    }

    private ObjectNode message(String id) {
        return components.withObjectProperty("messages").withObjectProperty(id);
    }
}
