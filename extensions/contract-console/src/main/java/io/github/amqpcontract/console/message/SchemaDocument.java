package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.AsyncApi;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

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

    JsonNode headers() {
        return message().path("headers");
    }

    /** The schema with its reference and its {@code allOf} merged in, and without the choice of null. */
    ObjectNode resolve(JsonNode schema) {
        ObjectNode merged = JsonNodeFactory.instance.objectNode();
        String reference = schema.path("$ref").asText();
        if (reference.startsWith("#/")) {
            merge(merged, root.at(reference.substring(1)));
        }
        merge(merged, schema);
        merged.remove("$ref");
        JsonNode parts = Objects.requireNonNullElse(merged.remove("allOf"), MissingNode.getInstance());
        parts.forEach(part -> merge(merged, resolve(part)));
        JsonNode choice = merged.path("anyOf");
        if (choice.size() == 2 && choice.path(1).path("type").asText().equals("null")) {
            merged.remove("anyOf");
            merge(merged, resolve(choice.path(0)));
        }
        return merged;
    }

    /** The alternatives of a resolved schema, if it is a sealed type. */
    static JsonNode cases(JsonNode schema) {
        return schema.has("oneOf") ? schema.path("oneOf") : schema.path("anyOf");
    }

    static boolean requires(JsonNode schema, String property) {
        return values(schema.path("required")).anyMatch(name -> name.asText().equals(property));
    }

    /** Jackson has this itself only from 2.19. */
    static Stream<JsonNode> values(JsonNode container) {
        return StreamSupport.stream(container.spliterator(), false);
    }

    private static void merge(ObjectNode into, JsonNode from) {
        from.properties().forEach(keyword -> {
            JsonNode value = keyword.getValue().deepCopy();
            if (keyword.getKey().equals("properties") && value instanceof ObjectNode properties) {
                into.withObjectProperty("properties").setAll(properties);
            } else if (keyword.getKey().equals("required") && value instanceof ArrayNode names) {
                into.withArrayProperty("required").addAll(names);
            } else if (!keyword.getKey().equals("pattern")
                    || !value.asText().startsWith("[^")
                    || !into.has("pattern")) {
                // The user's own pattern says more than the one that stands for NotBlank.
                into.set(keyword.getKey(), value);
            }
        });
    }

    private JsonNode message() {
        return values(root.at("/components/messages")).findFirst().orElse(MissingNode.getInstance());
    }
}
