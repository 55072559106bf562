package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.tools.input.DocumentFolder;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.JsonNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A schema with its references and {@code allOf} followed: the parts that a value must all satisfy, the outermost first. */
public final class ResolvedSchema {
    private static final int MAX_DEPTH = 64;

    private final DocumentNode start;
    private final List<DocumentNode> parts = new ArrayList<>();
    private final Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean nullable;
    private boolean text;
    private boolean forbidden;

    public ResolvedSchema(List<DocumentNode> schemas) {
        this.start = schemas.get(0);
        schemas.forEach(schema -> gather(schema, new ArrayList<>()));
        nullable |= all("nullable").anyMatch(flag -> flag.json().asBoolean())
                || all("type").flatMap(type -> type.children().stream()).anyMatch(ResolvedSchema::isNullType)
                || all("enum")
                        .flatMap(values -> values.children().stream())
                        .anyMatch(value -> value.json().isNull());
    }

    public ResolvedSchema(DocumentNode schema) {
        this(List.of(schema));
    }

    /** A schema whose references point into this document. */
    public static ResolvedSchema of(JsonNode document, JsonNode schema) {
        return new ResolvedSchema(DocumentFolder.alone(document).holding(schema));
    }

    private void gather(DocumentNode schema, List<DocumentNode> open) {
        if (open.size() > MAX_DEPTH || open.stream().anyMatch(schema::isSame)) {
            throw schema.unreadable("is in a cycle of references, or a chain of over " + MAX_DEPTH + ".");
        }
        if (schema.exists()
                && !schema.json().isContainerNode()
                && !schema.json().isBoolean()) {
            throw schema.unreadable("must be a schema, such as {type: string}.");
        }
        forbidden |= schema.json().equals(BooleanNode.FALSE);
        if (!schema.json().isObject() || !seen.add(schema.json())) {
            return;
        }
        parts.add(schema);
        open.add(schema);
        schema.target().ifPresent(target -> gather(target, open));
        schema.child("allOf").children().forEach(part -> gather(part, open));
        for (String keyword : List.of("oneOf", "anyOf")) {
            List<DocumentNode> choices = choices(schema.child(keyword));
            nullable |= choices.size() < schema.child(keyword).json().size();
            forbidden |= choices.isEmpty() && !schema.child(keyword).json().isEmpty();
            if (isNoChoice(schema, choices)
                    && !seen.contains(choices.get(0).resolved().json())) {
                gather(choices.get(0), open);
            }
        }
        open.remove(open.size() - 1);
    }

    private static boolean isNoChoice(DocumentNode holder, List<DocumentNode> choices) {
        return choices.size() == 1
                && !choices.get(0).json().has(JsonSchemas.CASE)
                && !holder.json().has("discriminator");
    }

    private static List<DocumentNode> choices(DocumentNode list) {
        return list.children().stream()
                .filter(choice -> !isNullType(choice.child("type")))
                .toList();
    }

    private static boolean isNullType(DocumentNode type) {
        return type.json().isNull() || type.json().asText().equals("null");
    }

    /** Says that the value is text, as a map's key is, whether or not the schema does. */
    @CanIgnoreReturnValue
    public ResolvedSchema asText() {
        text = true;
        return this;
    }

    /** Where to say that something is wrong with the whole. */
    public DocumentNode place() {
        return parts.stream()
                .filter(part -> !part.json().has("$ref"))
                .findFirst()
                .orElse(start);
    }

    public List<DocumentNode> parts() {
        return parts;
    }

    public boolean includes(DocumentNode schema) {
        return seen.contains(schema.json()) || seen.contains(schema.resolved().json());
    }

    /** Whether it refuses everything, or everything but null. */
    public boolean allowsNoValue() {
        return forbidden
                || Stream.concat(
                                all("type").filter(ResolvedSchema::isNullType),
                                all("const").filter(value -> value.json().isNull()))
                        .findAny()
                        .isPresent();
    }

    public boolean isNullable() {
        return nullable;
    }

    public Stream<DocumentNode> all(String keyword) {
        return has(keyword)
                ? parts.stream().filter(part -> part.json().has(keyword)).map(part -> part.child(keyword))
                : Stream.empty();
    }

    /** A diff asks this millions of times, and mostly of keywords that are not there. */
    public Optional<DocumentNode> first(String keyword) {
        for (DocumentNode part : parts) {
            if (part.json().has(keyword)) {
                return Optional.of(part.child(keyword));
            }
        }
        return Optional.empty();
    }

    public boolean has(String keyword) {
        return first(keyword).isPresent();
    }

    public String text(String keyword) {
        return first(keyword).flatMap(DocumentNode::text).orElse("");
    }

    /** The JSON types that it allows besides null. Without {@code type}, its other keywords may show one. */
    public List<String> types() {
        if (text) {
            return List.of("string");
        }
        List<String> named = first("type").stream()
                .flatMap(type -> type.json().isArray() ? type.children().stream() : Stream.of(type))
                .filter(type -> !isNullType(type))
                .map(type -> type.json().asText())
                .toList();
        if (!named.isEmpty()) {
            return named.size() == 2 && named.containsAll(List.of("integer", "number")) ? List.of("number") : named;
        }
        if (Stream.of("properties", "additionalProperties", "required")
                .anyMatch(keyword -> first(keyword).isPresent())) {
            return List.of("object");
        }
        return first("items").isPresent() ? List.of("array") : List.of();
    }

    /** The alternatives that are still open. Those of a parent are not, once one of them is among the parts. */
    public List<List<DocumentNode>> openChoices() {
        return Stream.concat(all("oneOf"), all("anyOf"))
                .map(ResolvedSchema::choices)
                .filter(choices -> !choices.isEmpty() && choices.stream().noneMatch(this::includes))
                .toList();
    }

    /** The only values that it allows besides null; none if it has no such list. */
    public List<JsonNode> values() {
        return first("const")
                .map(constant -> Stream.of(constant.json()))
                .or(() -> all("enum")
                        .min(Comparator.comparing(list -> list.json().size()))
                        .map(list -> JsonNodes.values(list.json())))
                .orElseGet(Stream::empty)
                .filter(value -> !value.isNull())
                .distinct()
                .toList();
    }

    /** Each property's schemas, those of a parent first. One that is only listed as required has an absent schema. */
    public Map<String, List<DocumentNode>> properties() {
        Map<String, List<DocumentNode>> properties = new LinkedHashMap<>();
        all("properties")
                .flatMap(table -> table.children().stream())
                .forEach(property -> properties
                        .computeIfAbsent(property.key(), unused -> new ArrayList<>())
                        .add(property));
        required()
                .forEach(name -> properties.putIfAbsent(
                        name, List.of(place().child("properties").child(name))));
        return properties;
    }

    public Set<String> required() {
        return all("required")
                .flatMap(names -> names.children().stream())
                .map(name -> name.json().asText())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The parts that give it its structure. Two uses of one definition have the same. */
    public List<DocumentNode> structure() {
        return parts.stream()
                .filter(part -> Stream.of("properties", "required", "oneOf", "anyOf", "type")
                        .anyMatch(part.json()::has))
                .filter(part -> !isNoChoice(part, choices(part.child("anyOf")))
                        || part.json().has("properties"))
                .toList();
    }

    /** A keyword's value, or a missing node. */
    public JsonNode json(String keyword) {
        return first(keyword).map(DocumentNode::json).orElse(MissingNode.getInstance());
    }

    /** The schema under a keyword such as {@code items}, if there is one. */
    public Optional<ResolvedSchema> child(String keyword) {
        return first(keyword).filter(child -> child.json().isObject()).map(ResolvedSchema::new);
    }

    /** An object's fields by name, or a pair's items by position. */
    public Map<String, ResolvedSchema> fields() {
        Map<String, ResolvedSchema> fields = new LinkedHashMap<>();
        properties().forEach((name, schemas) -> fields.put(name, new ResolvedSchema(schemas)));
        first("items")
                .filter(items -> items.json().isArray())
                .ifPresent(items -> items.children().forEach(item -> fields.put(item.key(), new ResolvedSchema(item))));
        return fields;
    }

    /** The cases of a sealed type that the library exported, by their names on the wire. */
    public Map<String, ResolvedSchema> cases() {
        Map<String, ResolvedSchema> cases = new LinkedHashMap<>();
        Stream.concat(all("oneOf"), all("anyOf"))
                .flatMap(list -> list.children().stream())
                .filter(member -> member.json().has(JsonSchemas.CASE))
                .forEach(member -> cases.put(member.json().get(JsonSchemas.CASE).asText(), new ResolvedSchema(member)));
        return cases;
    }

    /** All its parts as one schema, without the choice of null. Where they disagree, the outermost wins. */
    public ObjectNode merged() {
        ObjectNode merged = JsonNodeFactory.instance.objectNode();
        parts.forEach(part -> part.json()
                .properties()
                .forEach(entry ->
                        merged.putIfAbsent(entry.getKey(), entry.getValue().deepCopy())));
        merged.remove(List.of("$ref", "allOf", "anyOf", "oneOf", "properties", "required"));
        for (String keyword : List.of("oneOf", "anyOf")) {
            all(keyword)
                    .filter(list -> choices(list).stream().noneMatch(this::includes))
                    .forEach(list -> merged.putIfAbsent(keyword, list.json().deepCopy()));
        }
        all("properties")
                .flatMap(table -> table.children().stream())
                .forEach(property -> merged.withObjectProperty("properties")
                        .set(property.key(), property.json().deepCopy()));
        required().forEach(name -> merged.withArrayProperty("required").add(name));
        // The user's own pattern says more than the one that stands for NotBlank.
        all("pattern")
                .filter(pattern -> !pattern.json().asText().equals(JsonSchemas.NOT_BLANK))
                .findFirst()
                .ifPresent(pattern -> merged.set("pattern", pattern.json()));
        return merged;
    }

    /** Its title, if that is short enough for a name, or else the name under which it is defined. */
    public Optional<String> name() {
        for (DocumentNode part : parts) {
            Optional<String> name = part.child("title")
                    .prose()
                    .filter(title -> title.matches("[\\w.$-]+( \\w+){0,3}"))
                    .or(part::definedName);
            if (name.isPresent()) {
                return name.map(ResolvedSchema::unqualified);
            }
            if (part.json().has("properties") || part.json().path("allOf").size() > 1) {
                // What follows is what it extends.
                break;
            }
        }
        return Optional.empty();
    }

    public Optional<String> description() {
        return all("description").flatMap(words -> words.prose().stream()).findFirst();
    }

    /** What its definition says, rather than the place where it is used. */
    public Optional<String> ownDescription() {
        return structure().stream()
                .limit(1)
                .flatMap(part -> part.child("description").prose().stream())
                .findFirst();
    }

    /** Without the package that a tool put before a class's name. */
    public static String unqualified(String name) {
        return name.replaceFirst("^(?:[a-z]\\w*+\\.){2,20}+(?=[A-Z])", "");
    }
}
