package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import io.github.amqpcontract.wire.MessageVersion;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields of one object, or a message's headers, with the names that each is read under and whether it must be there. */
final class ObjectFields {
    private final Map<String, ResolvedSchema> fields;
    private final Set<String> required;
    private final boolean ourReader;

    /** @param ourReader whether the library reads the object, so that defaults and other names count */
    ObjectFields(ResolvedSchema object, boolean ourReader) {
        this.fields = object.fields();
        this.required = object.json("items").isArray() ? fields.keySet() : object.required();
        this.ourReader = ourReader;
        // Versions are compared by themselves.
        fields.remove(MessageVersion.HEADER);
    }

    Set<String> names() {
        return fields.keySet();
    }

    ResolvedSchema schema(String name) {
        return Objects.requireNonNull(fields.get(name));
    }

    /** Whether a writer always sends it, which is also whether a reader refuses null for it. */
    boolean alwaysHasValue(String name) {
        return required.contains(name)
                || schema(name).json(JsonSchemas.ALWAYS_SENT).asBoolean();
    }

    /** Whether a reader refuses a message without it. */
    boolean isNeeded(String name) {
        ResolvedSchema field = schema(name);
        return required.contains(name)
                && !(ourReader
                        && (field.first("default").isPresent()
                                || field.json(JsonSchemas.FILLED_IN).asBoolean()));
    }

    /** The writer's fields that have this field's name or one of its aliases. */
    List<String> exactly(String name, ObjectFields sent) {
        return exactNames(name).filter(sent.fields::containsKey).toList();
    }

    /** The writer's fields that are this field in another spelling, and are no field's exact name. */
    List<String> respelled(String name, ObjectFields sent) {
        if (!ourReader || schema(name).json(JsonSchemas.EXACT_NAME).asBoolean()) {
            return List.of();
        }
        Set<String> folded = exactNames(name).map(FieldSpellings::fold).collect(Collectors.toSet());
        return sent.names().stream()
                .filter(other -> folded.contains(FieldSpellings.fold(other)))
                .filter(other -> names().stream().flatMap(this::exactNames).noneMatch(other::equals))
                .toList();
    }

    private Stream<String> exactNames(String name) {
        return Stream.concat(
                Stream.of(name),
                JsonNodes.values(schema(name).json(JsonSchemas.ALIASES))
                        .map(JsonNode::asText)
                        .filter(alias -> !fields.containsKey(alias)));
    }
}
