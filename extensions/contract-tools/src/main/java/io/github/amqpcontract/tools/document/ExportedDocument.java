package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.input.DocumentFolder;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.DocumentParser;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.input.UnreadableDocument;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An exported document, read back. Every reference to a part of it leads somewhere. */
public record ExportedDocument(
        JsonNode root,
        Manifest manifest,
        Neighbours neighbours,
        FlowEntries flow,
        Map<String, ReplacedEntry> replaces,
        Optional<ServiceEntry> service,
        Map<String, List<JsonNode>> channelsByPattern) {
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

    /** As {@link #read(Path)}, from a document that is parsed already. */
    public static Result<ExportedDocument, String> of(JsonNode root) {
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
                    section(root, Neighbours.KEY, Neighbours.class).orElse(Neighbours.NONE),
                    section(root, FlowEntries.KEY, FlowEntries.class).orElse(FlowEntries.NONE),
                    replaces(root),
                    section(root, ServiceEntry.KEY, ServiceEntry.class),
                    channelsByPattern(root));
            document.requireWhole();
            return Result.ok(document);
        } catch (UnreadableDocument broken) {
            return Result.err(damaged(broken.problem().toString().replaceFirst("\\.$", "")));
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

    private static <S> Optional<S> section(JsonNode root, String key, Class<S> type) throws JsonProcessingException {
        JsonNode manifest = root.get(Manifest.KEY);
        return manifest.hasNonNull(key)
                ? Optional.of(DocumentFormats.JSON.treeToValue(manifest.get(key), type))
                : Optional.empty();
    }

    private static Map<String, ReplacedEntry> replaces(JsonNode root) throws JsonProcessingException {
        Map<String, ReplacedEntry> replaces = new TreeMap<>();
        for (Map.Entry<String, JsonNode> entry :
                root.path(Manifest.KEY).path(ReplacedEntry.KEY).properties()) {
            if (!entry.getValue().isNull()) {
                replaces.put(entry.getKey(), DocumentFormats.JSON.treeToValue(entry.getValue(), ReplacedEntry.class));
            }
        }
        return replaces;
    }

    private static String damaged(String how) {
        return "is damaged: " + how + ". Export it again from the released contract.";
    }

    private void requireWhole() {
        DocumentNode document = DocumentFolder.alone(root);
        DocumentNode messages = document.at("components", "messages");
        Stream.of(
                        manifest.routes().stream().map(RouteEntry::message),
                        manifest.routes().stream().flatMap(route -> route.replies().values().stream()),
                        workflows().values().stream(),
                        JsonNodes.values(messages.json())
                                .flatMap(message -> JsonNodes.values(message.path(ExportedMessage.UPGRADES)))
                                .map(JsonNode::asText))
                .flatMap(Function.identity())
                .map(name -> messages.child(name).child("payload"))
                .filter(payload -> !payload.json().isObject())
                .findFirst()
                .ifPresent(payload -> {
                    throw payload.unreadable("is missing.");
                });
        followReferences(document.child("components"));
        List<String> routes = manifest.routes().stream().map(RouteEntry::id).toList();
        if (service.isPresent()
                && !Stream.concat(
                                service.get().publishes().stream(),
                                service.get().handles().stream().map(ServiceEntry.Handled::route))
                        .allMatch(routes::contains)) {
            throw document.at(Manifest.KEY, ServiceEntry.KEY).unreadable("names a route that is not there.");
        }
    }

    private static void followReferences(DocumentNode node) {
        if (node.json().findValue("$ref") != null && node.resolved().exists()) {
            node.children().forEach(ExportedDocument::followReferences);
        }
    }

    /** The queues on which its contract has a source. */
    public Set<String> consumedQueues() {
        return manifest.routes().stream()
                .flatMap(route -> route.receivers().stream())
                .map(Manifest.Receiver::queue)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public ExportedMessage message(String id) {
        return new ExportedMessage(this, id);
    }

    /** For each workflow, the name of the message that describes its stored states. */
    public Map<String, String> workflows() {
        Map<String, String> workflows = new TreeMap<>();
        root.path(Manifest.KEY)
                .path(Manifest.WORKFLOWS)
                .properties()
                .forEach(entry -> workflows.put(entry.getKey(), entry.getValue().asText()));
        return workflows;
    }

    /** The name on the wire of what chooses a route's partition, or else its name in Java, or "nothing". */
    public String partitionKeyOf(RouteEntry route) {
        return root.path("operations")
                .path("send." + route.id())
                .path(AsyncApiExporter.PARTITION_KEY_LOCATION)
                .asText(flow.partitionKeys().getOrDefault(route.id(), "nothing"))
                .replaceFirst("^\\$message\\.\\w+#/", "");
    }

    private static Map<String, List<JsonNode>> channelsByPattern(JsonNode root) {
        Map<String, List<JsonNode>> channels = new HashMap<>();
        for (JsonNode channel : root.path("channels")) {
            String pattern = AsyncApiExporter.PLACEHOLDER
                    .matcher(channel.path("address").asText())
                    .replaceAll("*");
            channels.computeIfAbsent(pattern, unused -> new ArrayList<>()).add(channel);
        }
        return channels;
    }

    /** The AsyncAPI parameters of a route's placeholders, by name, in the order of its key. */
    public List<Map.Entry<String, JsonNode>> parameters(RouteEntry route) {
        for (JsonNode channel : channelsByPattern.getOrDefault(route.pattern(), List.of())) {
            String address = channel.path("address").asText();
            if (channel.path("messages").has(route.message())) {
                return AsyncApiExporter.PLACEHOLDER
                        .matcher(address)
                        .results()
                        .map(name -> Map.entry(
                                name.group(1), channel.path("parameters").path(name.group(1))))
                        .toList();
            }
        }
        return List.of();
    }
}
