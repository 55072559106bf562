package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.tools.input.JsonNodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists a schema's fields, nested ones included, with their constraints in words. */
final class SchemaFields {
    record FieldRow(String path, String type, boolean required, List<String> rules, String description) {}

    private static final int MAX_ROWS = 500;
    private static final List<Map.Entry<String, String>> RULES = List.of(
            Map.entry("const", "always %s"),
            Map.entry("minimum", "at least %s"),
            Map.entry("exclusiveMinimum", "above %s"),
            Map.entry("maximum", "at most %s"),
            Map.entry("exclusiveMaximum", "below %s"),
            Map.entry("minLength", "length at least %s"),
            Map.entry("maxLength", "length at most %s"),
            Map.entry("minItems", "size at least %s"),
            Map.entry("maxItems", "size at most %s"),
            Map.entry("minProperties", "size at least %s"),
            Map.entry("maxProperties", "size at most %s"),
            Map.entry("default", "default %s"));

    private final SchemaDocument document;
    private final List<FieldRow> rows = new ArrayList<>();

    /** The titles of the objects that are being listed, so that a recursive type ends. */
    private final Set<String> open = new HashSet<>();

    private SchemaFields(SchemaDocument document) {
        this.document = document;
    }

    static List<FieldRow> of(SchemaDocument document) {
        SchemaFields fields = new SchemaFields(document);
        fields.members("", document.resolve(document.payload()));
        fields.members("headers", document.resolve(document.headers()));
        return fields.rows;
    }

    private void members(String path, JsonNode schema) {
        String title = schema.path("title").asText();
        if (rows.size() >= MAX_ROWS || (!title.isEmpty() && !open.add(title))) {
            return;
        }
        schema.path("properties")
                .properties()
                .forEach(field -> add(
                        path.isEmpty() ? field.getKey() : path + "." + field.getKey(),
                        field.getValue(),
                        SchemaDocument.requires(schema, field.getKey())));
        SchemaDocument.cases(schema)
                .forEach(each -> members(path + "(" + each.path("x-case").asText() + ")", document.resolve(each)));
        for (String keyword : List.of("items", "additionalProperties")) {
            if (schema.path(keyword).isObject()) {
                JsonNode element = document.resolve(schema.path(keyword));
                if (!rules(element).isEmpty()) {
                    rows.add(new FieldRow(path + "[]", type(element), true, rules(element), ""));
                }
                members(path + "[]", element);
            }
        }
        open.remove(title);
    }

    private void add(String path, JsonNode declared, boolean required) {
        JsonNode schema = document.resolve(declared);
        rows.add(new FieldRow(
                path,
                type(schema),
                required,
                rules(schema),
                schema.path("description").asText()));
        members(path, schema);
    }

    private String type(JsonNode schema) {
        if (schema.path("items").isObject()) {
            JsonNode element = document.resolve(schema.path("items"));
            return "list of "
                    + element.path("title").asText(element.path("type").asText("anything"));
        }
        if (!SchemaDocument.cases(schema).isEmpty()) {
            return "one of " + SchemaDocument.cases(schema).size() + " cases";
        }
        String type = schema.path("title").asText(schema.path("type").asText("anything"));
        return schema.has("format") ? type + " (" + schema.path("format").asText() + ")" : type;
    }

    private static List<String> rules(JsonNode schema) {
        List<String> rules = new ArrayList<>();
        String pattern = schema.path("pattern").asText();
        boolean notBlank = pattern.startsWith("[^");
        if (!pattern.isEmpty()) {
            rules.add(notBlank ? "not blank" : "matches " + pattern.replaceFirst("^\\^\\(\\?:(.*)\\)\\$$", "$1"));
        }
        for (Map.Entry<String, String> rule : RULES) {
            JsonNode value = schema.path(rule.getKey());
            boolean implied = notBlank && rule.getKey().equals("minLength") && value.asInt() == 1;
            if (!value.isMissingNode() && !implied) {
                rules.add(rule.getValue()
                        .replace("%s", value.isNumber() ? value.decimalValue().toPlainString() : value.toString()));
            }
        }
        if (schema.has("enum")) {
            rules.add(JsonNodes.values(schema.path("enum"))
                    .map(JsonNode::asText)
                    .collect(Collectors.joining(", ", "one of ", "")));
        }
        schema.path("x-constraints").forEach(constraint -> rules.add(constraint.asText()));
        return rules;
    }
}
