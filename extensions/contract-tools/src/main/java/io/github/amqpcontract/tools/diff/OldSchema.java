package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A schema with its references followed and its {@code allOf} joined, so that layout makes no difference. */
final class OldSchema {
    private final ExportedDocument document;
    private final List<JsonNode> parts = new ArrayList<>();
    private boolean nullable;

    OldSchema(ExportedDocument document, JsonNode schema) {
        this.document = document;
        gather(schema, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private void gather(JsonNode schema, Set<JsonNode> seen) {
        if (!schema.isObject() || !seen.add(schema)) {
            return;
        }
        parts.add(schema);
        if (schema.path("$ref").isTextual()) {
            gather(document.at(schema.get("$ref").asText()), seen);
        }
        schema.path("allOf").forEach(part -> gather(part, seen));
        for (JsonNode either : schema.path("anyOf")) {
            if (either.path("type").asText().equals("null")) {
                nullable = true;
            } else if (!either.has(JsonSchemas.CASE)) {
                gather(either, seen);
            }
        }
    }

    boolean isNullable() {
        return nullable;
    }

    Stream<JsonNode> all(String keyword) {
        return parts.stream().map(part -> part.get(keyword)).filter(Objects::nonNull);
    }

    JsonNode first(String keyword) {
        return all(keyword).findFirst().orElse(MissingNode.getInstance());
    }

    OldSchema child(String keyword) {
        return new OldSchema(document, first(keyword));
    }

    /** A map's keys, which are any text unless it says more. */
    OldSchema keys() {
        JsonNode names = first("propertyNames");
        return new OldSchema(
                document,
                names.isObject() ? names : JsonNodeFactory.instance.objectNode().put("type", "string"));
    }

    String type() {
        return first("type").asText();
    }

    String format() {
        return first("format").asText();
    }

    /** The values that it is limited to, as JSON; empty if it is not. */
    Set<String> values() {
        Stream<JsonNode> constant = all("const");
        return Stream.concat(
                        constant, first("const").isMissingNode() ? JsonNodes.values(first("enum")) : Stream.empty())
                .map(value -> value.canConvertToExactIntegral()
                        ? value.bigIntegerValue().toString()
                        : value.toString())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** An object's fields by name, or a pair's items by position. */
    Map<String, OldSchema> fields() {
        Map<String, OldSchema> fields = new LinkedHashMap<>();
        all("properties")
                .flatMap(properties -> properties.properties().stream())
                .forEach(field -> fields.put(field.getKey(), new OldSchema(document, field.getValue())));
        JsonNode items = first("items");
        for (int i = 0; items.isArray() && i < items.size(); i++) {
            fields.put(String.valueOf(i), new OldSchema(document, items.get(i)));
        }
        return fields;
    }

    boolean requires(String field) {
        return all("required")
                .flatMap(JsonNodes::values)
                .anyMatch(name -> name.asText().equals(field));
    }

    /** A union's cases by their names on the wire. */
    Map<String, OldSchema> cases() {
        Map<String, OldSchema> cases = new LinkedHashMap<>();
        Stream.concat(all("oneOf"), all("anyOf"))
                .flatMap(JsonNodes::values)
                .filter(member -> member.has(JsonSchemas.CASE))
                .forEach(member ->
                        cases.put(member.get(JsonSchemas.CASE).asText(), new OldSchema(document, member)));
        return cases;
    }

    /** The node that all uses of one definition share. */
    JsonNode definition() {
        return parts.stream()
                .filter(part -> part.has("title") && part.has("properties"))
                .findFirst()
                .orElse(parts.isEmpty() ? MissingNode.getInstance() : parts.get(parts.size() - 1));
    }

    @Override
    public String toString() {
        if (!cases().isEmpty()) {
            return "one of " + String.join(", ", cases().keySet());
        }
        return (type().isEmpty() ? "any value" : type()) + (format().isEmpty() ? "" : " (" + format() + ")");
    }
}
