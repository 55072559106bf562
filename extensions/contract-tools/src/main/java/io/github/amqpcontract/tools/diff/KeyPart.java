package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.input.JsonNodes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What fills one placeholder of a routing key.
 *
 * @param source the number of its protobuf field; empty for any other message, whose route says where it comes from
 * @param words the values of its enum; empty if it can be any word
 */
public record KeyPart(String name, String source, Set<String> words) {

    /** In the order of the key. */
    public static List<KeyPart> of(ExportedDocument document, RouteEntry route) {
        if (route.exchange().isEmpty() || !route.pattern().contains("*")) {
            return List.of();
        }
        Optional<ProtoFile> proto = ProtoFile.parse(
                document.message(route.message()).payload().json("schema").asText());
        return document.parameters(route).stream()
                .map(parameter -> proto.flatMap(file -> inProtobuf(parameter.getKey(), file))
                        .orElseGet(() -> new KeyPart(
                                parameter.getKey(),
                                "",
                                JsonNodes.values(parameter.getValue().path("enum"))
                                        .map(JsonNode::asText)
                                        .collect(Collectors.toCollection(TreeSet::new)))))
                .toList();
    }

    private static Optional<KeyPart> inProtobuf(String name, ProtoFile file) {
        return Objects.requireNonNull(file.messages().get(file.root())).fields().values().stream()
                .filter(field -> FieldSpellings.fold(field.name()).equals(FieldSpellings.fold(name)))
                .findFirst()
                .map(field -> new KeyPart(
                        name,
                        "field " + field.number(),
                        new TreeSet<>(file.enums()
                                .getOrDefault(field.type(), Map.of())
                                .values())));
    }

    /** How keys that bindings matched before are no longer sent. A reader may know the new word, but the broker does not. */
    Optional<String> changeTo(KeyPart now) {
        if (!source.isEmpty() && !now.source.isEmpty() && !source.equals(now.source)) {
            return Optional.of("fills {" + now.name + "} in its key from " + now.source + " instead of " + source);
        }
        List<String> lost =
                words.stream().filter(word -> !now.words.contains(word)).toList();
        List<String> gained =
                now.words.stream().filter(word -> !words.contains(word)).toList();
        return lost.isEmpty() || gained.isEmpty()
                ? Optional.empty()
                : Optional.of("fills {" + now.name + "} in its key with " + gained + " instead of " + lost);
    }
}
