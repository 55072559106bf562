package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.SchemaInternals;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Defines the objects of one payload. One that is used once stands where it is used, and the rest are referred to. Used once. */
final class ObjectDefinitions {
    private final Schema<?> schema;
    private final TypeUse root;
    private final String home;
    private final boolean lenient;
    private final Map<JavaType, Integer> uses = new HashMap<>();
    private final Map<JavaType, String> keys = new HashMap<>();
    private final Map<String, JsonNode> definitions = new TreeMap<>();

    ObjectDefinitions(Schema<?> schema, TypeUse root, String home, boolean lenient) {
        this.lenient = lenient;
        this.schema = schema;
        this.root = root;
        this.home = home;
    }

    ObjectNode payload() {
        ValueSchemas.inBody(this::count).of(root, List.of());
        ObjectNode payload =
                JsonNodeFactory.instance.objectNode().put("$schema", "http://json-schema.org/draft-07/schema#");
        ObjectNode content = ValueSchemas.inBody(this::use).of(root, List.of());
        if (!definitions.isEmpty()) {
            payload.putObject("definitions").setAll(definitions);
        }
        return payload.setAll(content);
    }

    private ObjectNode count(ObjectShape shape) {
        if (uses.merge(shape.type(), 1, Integer::sum) == 1) {
            fields(shape, this::count, new HashSet<>());
        }
        return JsonNodeFactory.instance.objectNode();
    }

    private ObjectNode use(ObjectShape shape) {
        if (uses.getOrDefault(shape.type(), 1) == 1) {
            return define(shape);
        }
        String key = keys.get(shape.type());
        if (key == null) {
            String name = shape.rawClass().getSimpleName().replaceAll("[^\\w]", "_");
            key = name;
            for (int n = 2; keys.containsValue(key); n++) {
                key = name + "-" + n;
            }
            keys.put(shape.type(), key);
            definitions.put(key, define(shape));
        }
        // Beside a reference, other keywords would be ignored.
        ObjectNode reference = JsonNodeFactory.instance.objectNode();
        reference.putArray("allOf").addObject().put("$ref", home + "/definitions/" + key);
        return reference;
    }

    private ObjectNode define(ObjectShape shape) {
        ObjectNode object = fields(shape, this::use, new HashSet<>())
                .put("title", shape.rawClass().getSimpleName());
        JsonClassDescription description = shape.rawClass().getAnnotation(JsonClassDescription.class);
        if (description != null) {
            object.put("description", description.value());
        }
        if (shape.hasBuilder()) {
            object.put(JsonSchemas.BUILDER, true);
        }
        ConstraintKeywords.applyToWhole(shape.constraintsOfWhole(), object);
        return object;
    }

    private ObjectNode fields(
            ObjectShape shape, Function<ObjectShape, ObjectNode> objects, Set<ObjectShape> unwrapping) {
        ObjectNode object = ValueSchemas.typed("object");
        unwrapping.add(shape);
        for (ObjectProperty property : shape.body()) {
            JsonUnwrapped unwrapped = property.unwrapped();
            ValueShape value = property.value().shape() instanceof ValueShape.Maybe maybe
                    ? maybe.content().shape()
                    : property.value().shape();
            if (unwrapped == null) {
                ObjectNode field = ValueSchemas.inBody(objects).of(shape, property);
                SchemaInternals.defaultOf(schema, shape, property)
                        .ifPresent(constant -> field.set("default", constant));
                ReadingKeywords.ofField(shape, property, lenient, field);
                add(object, property.wireName(), field, property.required());
            } else if (value instanceof ObjectShape inner && !unwrapping.contains(inner)) {
                ObjectNode hoisted = fields(inner, objects, unwrapping);
                Set<String> required = new HashSet<>();
                hoisted.path("required").forEach(name -> required.add(name.asText()));
                hoisted.path("properties")
                        .properties()
                        .forEach(field -> add(
                                object,
                                unwrapped.prefix() + field.getKey() + unwrapped.suffix(),
                                ReadingKeywords.hoisted((ObjectNode) field.getValue()),
                                property.required() && required.contains(field.getKey())));
            }
        }
        unwrapping.remove(shape);
        return object;
    }

    private static void add(ObjectNode object, String name, JsonNode field, boolean required) {
        object.withObjectProperty("properties").set(name, field);
        if (required) {
            object.withArrayProperty("required").add(name);
        }
    }
}
