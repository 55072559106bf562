package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.input.DocumentParser;
import io.github.amqpcontract.tools.input.JsonNodes;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An exported document, read back. Every reference to a part of it leads somewhere. */
public record ExportedDocument(JsonNode root, Manifest manifest, Neighbours neighbours, FlowEntries flow) {
    private static final int MAX_BYTES = 32 << 20;

    static final String DEFAULT_CONTENT_TYPE = "application/json";

    /** An Err continues a sentence that starts with the document's name. */
    public static Result<ExportedDocument, String> read(Path file) {
        return DocumentParser.bytes(file, MAX_BYTES).flatMap(ExportedDocument::read);
    }

    /** As {@link #read(Path)}. */
    public static Result<ExportedDocument, String> read(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            return Result.err("is over the limit of " + (MAX_BYTES >> 20) + " MiB.");
        }
        return DocumentParser.parse(bytes).flatMap(ExportedDocument::of);
    }

    private static Result<ExportedDocument, String> of(JsonNode root) {
        JsonNode version = root.path(Manifest.KEY).path("formatVersion");
        if (!version.canConvertToExactIntegral()) {
            return Result.err((root.isMissingNode() ? "is empty" : "has no " + Manifest.KEY + ".formatVersion")
                    + ". Give a document that the asyncapi command exported.");
        }
        if (version.asLong() > Manifest.FORMAT_VERSION) {
            return Result.err("has format version " + version + ", and this release reads up to "
                    + Manifest.FORMAT_VERSION + ". Upgrade the tools.");
        }
        try {

            ExportedDocument document = new ExportedDocument(
                    root,
                    DocumentFormats.JSON.treeToValue(root.get(Manifest.KEY), Manifest.class),
                    section(root, Neighbours.KEY, Neighbours.class, Neighbours.NONE),
                    section(root, FlowEntries.KEY, FlowEntries.class, FlowEntries.NONE));
            return document.danglingReference()
                    .map(reference -> Result.<ExportedDocument, String>err(damaged("nothing is at " + reference)))
                    .orElse(Result.ok(document));
        } catch (JsonProcessingException e) {
            String path = e instanceof JsonMappingException mapping
                    ? mapping.getPath().stream()
                            .map(step -> step.getFieldName() == null
                                    ? "[" + step.getIndex() + "]"
                                    : "." + step.getFieldName())
                            .collect(Collectors.joining())
                    : "";
            return Result.err(damaged(Manifest.KEY + path + " is missing or of the wrong type"));
        }
    }

    private static <S> S section(JsonNode root, String key, Class<S> type, S absent) throws JsonProcessingException {
        JsonNode manifest = root.get(Manifest.KEY);
        return manifest.hasNonNull(key) ? DocumentFormats.JSON.treeToValue(manifest.get(key), type) : absent;
    }

    private static String damaged(String how) {
        return "is damaged: " + how + ". Export it again from the released contract.";
    }

    private Optional<String> danglingReference() {
        Stream<String> payloads = manifest.routes().stream()
                .flatMap(route -> Stream.concat(Stream.of(route.message()), route.replies().values().stream()))
                .map(message -> "#/components/messages/" + message + "/payload");
        return Stream.concat(payloads, references(root.path("components")))
                // A user's own format may refer to a schema outside the document.
                .filter(reference -> reference.startsWith("#")
                        && !(reference.startsWith("#/") && at(reference).isObject()))
                .findFirst();
    }

    private static Stream<String> references(JsonNode node) {
        return Stream.concat(
                Stream.ofNullable(node.path("$ref").textValue()),
                JsonNodes.values(node).flatMap(ExportedDocument::references));
    }

    public JsonNode at(String reference) {
        return reference.startsWith("#/") ? root.at(reference.substring(1)) : MissingNode.getInstance();
    }

    public JsonNode message(String name) {
        return root.path("components").path("messages").path(name);
    }

    public String contentType(String message) {
        return message(message).path("contentType").asText(DEFAULT_CONTENT_TYPE);
    }
}
