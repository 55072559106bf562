package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The schema of the value at a place, down to the next object. Objects are the generator's to define. */
final class ValueSchemas {
    private final WrittenTypes mapping;
    private final SerializerProvider provider;
    private final Function<JavaType, ObjectNode> objects;
    private final boolean inHeader;
    private final Set<JavaType> unwrapping = new HashSet<>();

    private ValueSchemas(WrittenTypes mapping, Function<JavaType, ObjectNode> objects, boolean inHeader) {
        this.mapping = mapping;
        this.provider = mapping.mapper().getSerializerProviderInstance();
        this.objects = objects;
        this.inHeader = inHeader;
    }

    static ValueSchemas inBody(WrittenTypes mapping, Function<JavaType, ObjectNode> objects) {
        return new ValueSchemas(mapping, objects, false);
    }

    static ValueSchemas inHeaders(WrittenTypes mapping) {
        return new ValueSchemas(mapping, type -> anything(), true);
    }

    ObjectNode of(WrittenMember member) {
        ObjectNode value = of(member.place());
        ObjectNode schema = member.writesNull() && !inHeader ? orNull(value) : value;
        String description = mapping.mapper()
                .getSerializationConfig()
                .getAnnotationIntrospector()
                .findPropertyDescription(member.accessor());
        return description == null ? schema : schema.put("description", description);
    }

    ObjectNode of(TypeUse place) {
        ObjectNode schema = unconstrained(place);
        ConstraintKeywords.apply(place.rules(), schema);
        return schema;
    }

    private ObjectNode unconstrained(TypeUse place) {
        if (place.property() instanceof BeanPropertyWriter writer) {
            if (writer.getAnnotation(JsonTypeInfo.class) != null) {
                return anything();
            }
            JsonSerialize own = writer.getAnnotation(JsonSerialize.class);
            if (own != null) {
                return writer.hasSerializer() && own.using() != JsonSerializer.None.class
                        ? ScalarSchemas.declared(place.type(), writer.getSerializer(), provider)
                        : anything();
            }
        }
        TypeSerializer tagger = mapping.tagger(place.type());
        return tagger == null ? untagged(place) : union(place.type(), tagger);
    }

    private ObjectNode untagged(TypeUse place) {
        JavaType type = place.type();
        Class<?> raw = type.getRawClass();
        JsonSerializer<Object> serializer = mapping.serializer(type, place.property());
        if (!ScalarSchemas.isJacksons(serializer.getClass())) {
            return ScalarSchemas.declared(type, serializer, provider);
        }
        if (raw == Optional.class) {
            return of(place.argument(0, type.containedTypeOrUnknown(0)));
        }
        if (raw.isEnum()) {
            return choice(Stream.of(raw.getEnumConstants()).map(constant -> mapping.write(constant, serializer)));
        }
        if (serializer instanceof BeanSerializer) {
            // An abstract type without a tag has a deserializer of the user's, and cases of any form.
            return type.isAbstract() ? anything() : allOf(objects.apply(type));
        }
        Optional<TypeUse> wrapped = mapping.wrapped(type);
        if (wrapped.isPresent()) {
            return unwrap(type, wrapped.get());
        }
        if (type.isMapLikeType()) {
            return map(place);
        }
        if (type.isContainerType() && raw != byte[].class && raw != char[].class) {
            return ScalarSchemas.typed("array").set("items", element(place.argument(0, type.getContentType())));
        }
        if (inHeader && (raw == BigDecimal.class || raw == BigInteger.class || raw == byte[].class)) {
            return ScalarSchemas.typed("string")
                    .put("format", raw == byte[].class ? "binary" : raw == BigDecimal.class ? "decimal" : "integer");
        }
        return ScalarSchemas.standard(place, serializer, provider);
    }

    private ObjectNode unwrap(JavaType wrapper, TypeUse content) {
        if (!unwrapping.add(wrapper)) {
            return anything();
        }
        ObjectNode schema = of(content);
        unwrapping.remove(wrapper);
        return schema;
    }

    private ObjectNode map(TypeUse place) {
        TypeUse key = place.argument(0, place.type().getKeyType());
        Class<?> raw = key.type().getRawClass();
        ObjectNode names =
                raw.isEnum() ? choice(Stream.of(raw.getEnumConstants()).map(this::keyOf)) : ScalarSchemas.key(raw);
        ConstraintKeywords.apply(key.rules(), names);
        ObjectNode schema = ScalarSchemas.typed("object");
        if (names.size() > 1) {
            schema.set("propertyNames", names);
        }
        return schema.set(
                "additionalProperties", element(place.argument(1, place.type().getContentType())));
    }

    private JsonNode keyOf(Object constant) {
        return JsonNodeFactory.instance.textNode(
                mapping.mapper().valueToTree(Map.of(constant, 0)).fieldNames().next());
    }

    private ObjectNode element(TypeUse place) {
        return place.mayBeAbsent() ? orNull(of(place)) : of(place);
    }

    private ObjectNode union(JavaType type, TypeSerializer tagger) {
        List<WrittenTypes.Case> cases = mapping.cases(type);
        ObjectNode schema = anything();
        for (WrittenTypes.Case member : cases) {
            String tag = member.tag();
            ObjectNode content = untagged(TypeUse.of(member.type()));
            schema.withArray(tag == null ? "anyOf" : "oneOf")
                    .add((tag == null ? content : tagged(member, tag, content, tagger))
                            .put(JsonSchemas.CASE, member.label()));
        }
        return schema;
    }

    private ObjectNode tagged(WrittenTypes.Case member, String tag, ObjectNode content, TypeSerializer tagger) {
        ObjectNode name = ScalarSchemas.typed("string").put("const", tag);
        JsonTypeInfo.As inclusion = tagger.getTypeInclusion();
        if (inclusion == JsonTypeInfo.As.WRAPPER_OBJECT) {
            return holding(tag, content);
        }
        if (inclusion == JsonTypeInfo.As.WRAPPER_ARRAY
                || !(mapping.serializer(member.type(), null) instanceof BeanSerializer)) {
            ObjectNode pair = ScalarSchemas.typed("array");
            pair.putArray("items").add(name).add(content);
            return pair;
        }
        content.withArray("allOf").add(holding(tagger.getPropertyName(), name));
        return content;
    }

    private static ObjectNode holding(String field, ObjectNode value) {
        ObjectNode object = ScalarSchemas.typed("object");
        object.putObject("properties").set(field, value);
        object.putArray("required").add(field);
        return object;
    }

    private static ObjectNode choice(Stream<JsonNode> constants) {
        List<JsonNode> values = constants.distinct().toList();
        ObjectNode schema = values.stream().allMatch(JsonNode::isTextual)
                ? ScalarSchemas.typed("string")
                : values.stream().allMatch(JsonNode::isIntegralNumber) ? ScalarSchemas.typed("integer") : anything();
        if (!values.isEmpty()) {
            schema.putArray("enum").addAll(values);
        }
        return schema;
    }

    /** The generator fills a reference in later, so it stays a node of its own until then. */
    private static ObjectNode allOf(ObjectNode reference) {
        ObjectNode schema = anything();
        schema.putArray("allOf").add(reference);
        return schema;
    }

    private static ObjectNode orNull(ObjectNode value) {
        ObjectNode schema = anything();
        ArrayNode either = schema.putArray("anyOf");
        either.add(value).add(ScalarSchemas.typed("null"));
        return schema;
    }

    private static ObjectNode anything() {
        return JsonNodeFactory.instance.objectNode();
    }
}
