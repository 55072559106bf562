package io.github.amqpcontract.tools.types;

import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import io.github.amqpcontract.wire.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a document says of one message, with its traits applied.
 *
 * @param payload the body's schema, which may be absent
 * @param schemaFormat its language; empty for the document's own
 */
public record MessageSchema(
        DocumentNode node,
        String name,
        DocumentNode payload,
        List<DocumentNode> headers,
        String contentType,
        String schemaFormat,
        Optional<String> description,
        boolean correlated) {

    /** The name is for a message that has none. */
    public static MessageSchema of(DocumentNode written, String name, DocumentNode document) {
        DocumentNode message = written.resolved();
        List<DocumentNode> layers = withTraits(message, document);
        Function<String, Optional<DocumentNode>> first = field -> layers.stream()
                .map(layer -> layer.child(field))
                .filter(DocumentNode::exists)
                .findFirst();
        Function<String, Optional<String>> text = field -> first.apply(field).flatMap(DocumentNode::text);
        DocumentNode payload = message.child("payload");
        return new MessageSchema(
                message,
                ResolvedSchema.unqualified(text.apply("name")
                                // A class's full name makes a worse one than its title.
                                .map(full -> text.apply("title")
                                        .filter(title -> full.contains(".") && title.matches("\\w+"))
                                        .orElse(full))
                                .or(() -> text.apply("messageId"))
                                .or(message::definedName)
                                .orElse(name))
                        .replaceFirst("(?<=\\w)Message$", ""),
                unwrap(payload),
                layers.stream()
                        .map(layer -> unwrap(layer.child("headers")))
                        .filter(DocumentNode::exists)
                        .toList(),
                text.apply("contentType")
                        .or(() -> document.child("defaultContentType").text())
                        .orElse(""),
                payload.at("schemaFormat")
                        .text()
                        .or(() -> text.apply("schemaFormat"))
                        .orElse(""),
                Stream.of("description", "summary")
                        .flatMap(field -> first.apply(field).flatMap(DocumentNode::prose).stream())
                        .findFirst(),
                first.apply("correlationId").isPresent());
    }

    /** A message or operation and its traits, the one that wins first. In version 2 a trait wins over its owner. */
    public static List<DocumentNode> withTraits(DocumentNode owner, DocumentNode document) {
        List<DocumentNode> layers = new ArrayList<>();
        owner.at("traits").children().forEach(trait -> layers.add(0, trait.resolved()));
        layers.add(document.child("asyncapi").json().asText().startsWith("2") ? layers.size() : 0, owner);
        return layers;
    }

    private static DocumentNode unwrap(DocumentNode schema) {
        DocumentNode target = schema.resolved();
        return target.json().has("schemaFormat") && target.json().has("schema") ? target.child("schema") : schema;
    }

    /** The code of the RPC error that it carries, if the library exported it as one. */
    public Optional<String> errorCode() {
        return headers.stream()
                .flatMap(all -> all.at("properties", Names.ERROR_CODE, "const").text().stream())
                .findFirst();
    }

    boolean isJson() {
        return contentType.isEmpty() || contentType.matches("(?is)[^;]*[/+]json\\s*(;.*)?");
    }

    boolean hasJsonSchema() {
        return schemaFormat.isEmpty()
                || schemaFormat.matches("(?is)application/(vnd\\.aai\\.asyncapi|schema\\+|vnd\\.oai\\.openapi).*");
    }
}
