package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.AsyncApi;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import io.github.amqpcontract.wire.MessageVersion;
import java.io.UncheckedIOException;

/**
 * A schema as JSON Schema, taken from the AsyncAPI export of a contract that holds nothing else.
 *
 * @param root what references point into
 */
record SchemaDocument(JsonNode root) {
    static SchemaDocument of(Schema<?> schema) {
        Contract alone =
                Contract.of(Event.of(Exchange.topic("any"), "any", schema).externalConsumers());
        try {
            return new SchemaDocument(
                    ConsoleJson.MAPPER.readTree(AsyncApi.of(alone).json().getOrThrow()));
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    JsonNode payload() {
        return message().path("payload");
    }

    /** Those that a user types. The version is the library's to set. */
    JsonNode headers() {
        ObjectNode headers = resolve(message().path("headers"));
        ObjectNode names = headers.withObjectProperty("properties");
        names.remove(MessageVersion.HEADER);
        return names.isEmpty() && cases(headers).isEmpty() ? MissingNode.getInstance() : headers;
    }

    /** The schema with its reference and its {@code allOf} merged in, and without the choice of null. */
    ObjectNode resolve(JsonNode schema) {
        return ResolvedSchema.of(root, schema).merged();
    }

    /** The alternatives of a resolved schema, if it is a sealed type. */
    static JsonNode cases(JsonNode schema) {
        return schema.has("oneOf") ? schema.path("oneOf") : schema.path("anyOf");
    }

    static boolean requires(JsonNode schema, String property) {
        return JsonNodes.values(schema.path("required"))
                .anyMatch(name -> name.asText().equals(property));
    }

    private JsonNode message() {
        return JsonNodes.values(root.at("/components/messages")).findFirst().orElse(MissingNode.getInstance());
    }
}
