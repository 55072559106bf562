package io.github.amqpcontract.tools.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value in a document, which knows its place and can follow references. One that is absent has no text and no children. */
public final class DocumentNode {
    /** Well below the 65,535 bytes of a constant in a class file. */
    private static final int MAX_TEXT = 10_000;

    private static final int MAX_REFERENCES = 64;

    private final DocumentFolder folder;
    private final Path file;
    private final @Nullable DocumentNode parent;
    private final String key;
    private final JsonNode json;

    DocumentNode(DocumentFolder folder, Path file, @Nullable DocumentNode parent, String key, JsonNode json) {
        this.folder = folder;
        this.file = file;
        this.parent = parent;
        this.key = key;
        this.json = json;
    }

    public JsonNode json() {
        return json;
    }

    /** Its name in its parent; for a whole file, the file's. */
    public String key() {
        return key;
    }

    /** Its name, if it is one of the definitions that references point at. */
    public Optional<String> definedName() {
        if (parent == null) {
            return Optional.of(key.replaceAll(".*/|\\.\\w+$", "")).filter(name -> !name.isEmpty());
        }
        boolean listed = parent.parent == null
                || Set.of("schemas", "definitions", "$defs", "messages").contains(parent.key);
        return Optional.of(key)
                .filter(name -> listed && !name.matches("items|additionalProperties|propertyNames|\\d+"));
    }

    /** A JSON Pointer, after the name of its file unless that is the document itself. */
    public String place() {
        return parent == null
                ? key + "#"
                : parent.place() + "/" + key.replace("~", "~0").replace("/", "~1");
    }

    public boolean exists() {
        return !json.isMissingNode() && !json.isNull();
    }

    /** The child, as it is written. */
    public DocumentNode child(String name) {
        folder.step(this);
        JsonNode value =
                json.isArray() && name.matches("\\d{1,9}") ? json.path(Integer.parseInt(name)) : json.path(name);
        return new DocumentNode(folder, file, this, name, value);
    }

    /** The descendant at these names, following references on the way and at the end. */
    public DocumentNode at(String... names) {
        DocumentNode node = resolved();
        for (String name : names) {
            node = node.child(name).resolved();
        }
        return node;
    }

    /** An object's values or an array's items, as they are written. */
    public List<DocumentNode> children() {
        return json.isArray()
                ? IntStream.range(0, json.size())
                        .mapToObj(index -> child(Integer.toString(index)))
                        .toList()
                : json.properties().stream().map(entry -> child(entry.getKey())).toList();
    }

    /** A name, key or pattern. YAML may have made a number of it. */
    public Optional<String> text() {
        if (json.isValueNode() && json.asText().length() > MAX_TEXT) {
            throw unreadable("is over " + MAX_TEXT + " characters long.");
        }
        return exists() && json.isValueNode() ? Optional.of(json.asText()) : Optional.empty();
    }

    /** Text for people, cut short if need be. */
    public Optional<String> prose() {
        return Optional.ofNullable(json.textValue())
                .filter(text -> !text.isBlank())
                .map(text -> text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text.strip());
    }

    /** Where its references end. */
    public DocumentNode resolved() {
        DocumentNode node = this;
        for (int hops = 0; node.isReference(); hops++) {
            if (hops == MAX_REFERENCES) {
                throw unreadable("starts a cycle of references, or a chain of over " + MAX_REFERENCES + ".");
            }
            node = node.target().orElseThrow();
        }
        return node;
    }

    /** What its own {@code $ref} points at. */
    public Optional<DocumentNode> target() {
        if (!isReference()) {
            return Optional.empty();
        }
        String reference = child("$ref").text().orElseThrow();
        String[] parts = reference.split("#", 2);
        DocumentNode node = folder.file(this, file, decode(parts[0]));
        String pointer = parts.length == 1 ? "" : decode(parts[1]);
        if (!pointer.isEmpty() && !pointer.startsWith("/")) {
            throw unreadable("refers to " + reference
                    + ". Only JSON Pointers are followed, such as #/components/schemas/Order.");
        }
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            String name = rest.getMatchingProperty();
            // A pointer may pass through a reference, as one to a message of a shared channel does.
            node = (node.json.has(name) ? node : node.throughReference(this)).child(name);
        }
        if (node.json.isMissingNode()) {
            throw unreadable("refers to " + reference + ", where there is nothing.");
        }
        return Optional.of(node);
    }

    private boolean isReference() {
        JsonNode reference = json.path("$ref");
        return reference.isTextual() && folder.follows(reference.asText());
    }

    /** A value whose references point into this document, wherever it stands. */
    public DocumentNode holding(JsonNode value) {
        return new DocumentNode(folder, file, this, "", value);
    }

    private DocumentNode throughReference(DocumentNode origin) {
        return folder.nested(origin, this::resolved);
    }

    private static String decode(String part) {
        try {
            return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException plainPercent) {
            return part;
        }
    }

    /** Whether both are the one value of the document, however each was reached. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSame(DocumentNode other) {
        return json == other.json && json.isContainerNode();
    }

    public UnreadableDocument unreadable(String message) {
        return new UnreadableDocument(place(), message);
    }
}
