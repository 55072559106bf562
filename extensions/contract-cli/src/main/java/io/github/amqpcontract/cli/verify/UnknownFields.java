package io.github.amqpcontract.cli.verify;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.SchemaInternals;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.wire.BodyInflation;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fields of a JSON body that its schema would ignore. Used once. */
final class UnknownFields {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST = 100;
    private static final int NAME_CHARACTERS = 60;

    private final Set<String> paths = new LinkedHashSet<>();

    private UnknownFields() {}

    static Set<String> in(Encoded message, Schema<?> schema) {
        UnknownFields search = new UnknownFields();
        SchemaInternals.model(schema)
                .ifPresent(model -> inflated(message)
                        .flatMap(UnknownFields::parse)
                        .ifPresent(body -> search.walk(body, model.root(), "", null)));
        return search.paths;
    }

    static Optional<byte[]> inflated(Encoded message) {
        try {
            return BodyInflation.inflate(message, Limits.defaults().maxBodyBytes());
        } catch (IOException broken) {
            return Optional.empty();
        }
    }

    private static Optional<JsonNode> parse(byte[] body) {
        try {
            return Optional.of(JSON.readTree(body));
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private void walk(JsonNode value, TypeUse use, String path, @Nullable String tagField) {
        ValueShape shape = use.shape();
        if (use.form() != null || !value.isContainerNode()) {
            return;
        }
        if (shape instanceof ValueShape.Maybe maybe) {
            walk(value, maybe.content(), path, null);
        } else if (shape instanceof ValueShape.Many many) {
            value.forEach(element -> walk(element, many.element(), path + "[]", null));
        } else if (shape instanceof ValueShape.Table table) {
            value.forEach(content -> walk(content, table.content(), path + "[]", null));
        } else if (shape instanceof ValueShape.Union union) {
            union.cases().values().forEach(member -> walkCase(value, union, member, path));
        } else if (shape instanceof ObjectShape object && object.wrapped() == null && !takesAnyField(object)) {
            Map<String, TypeUse> known = new HashMap<>();
            addFields(object, "", "", known, new HashSet<>());
            value.properties().forEach(field -> {
                String name = field.getKey();
                String place = (path.isEmpty() ? "" : path + ".")
                        + name.substring(0, Math.min(name.length(), NAME_CHARACTERS));
                TypeUse content = known.get(fold(name));
                if (content != null) {
                    walk(field.getValue(), content, place, null);
                } else if (paths.size() < MOST
                        && (tagField == null || !fold(name).equals(fold(tagField)))) {
                    paths.add(place);
                }
            });
        }
    }

    private void walkCase(JsonNode value, ValueShape.Union union, ValueShape.Case member, String path) {
        String tag = member.tag();
        String tagField = union.tagField();
        if (tag != null && union.inclusion() == JsonTypeInfo.As.WRAPPER_OBJECT) {
            walk(value.path(tag), member.content(), path, null);
        } else if (tag != null
                && tagField != null
                && value.path(tagField).asText().equals(tag)) {
            walk(value, member.content(), path, tagField);
        }
    }

    private static void addFields(
            ObjectShape object, String prefix, String suffix, Map<String, TypeUse> known, Set<ObjectShape> open) {
        if (!open.add(object)) {
            return;
        }
        for (ObjectProperty property : object.body()) {
            JsonUnwrapped unwrapped = property.unwrapped();
            ValueShape shape = property.value().shape() instanceof ValueShape.Maybe maybe
                    ? maybe.content().shape()
                    : property.value().shape();
            if (unwrapped != null && shape instanceof ObjectShape inner) {
                addFields(inner, prefix + unwrapped.prefix(), unwrapped.suffix() + suffix, known, open);
                continue;
            }
            JsonAlias aliases =
                    property.declared() == null ? null : property.declared().annotation(JsonAlias.class);
            Stream.concat(Stream.of(property.wireName()), aliases == null ? Stream.empty() : Stream.of(aliases.value()))
                    .forEach(name -> known.put(fold(prefix + name + suffix), property.value()));
        }
        open.remove(object);
    }

    private static boolean takesAnyField(ObjectShape object) {
        return object.isCustomRead()
                || Stream.<AnnotatedElement[]>of(
                                object.rawClass().getDeclaredFields(),
                                object.rawClass().getDeclaredMethods())
                        .flatMap(Stream::of)
                        .anyMatch(member -> member.isAnnotationPresent(JsonAnySetter.class));
    }

    /** The codec reads {@code order_id} and {@code OrderId} as {@code orderId}, but not {@code _id} as {@code id}. */
    private static String fold(String name) {
        return name.replaceAll("(?<=[^_-])[_-]+", "").toLowerCase(Locale.ROOT);
    }
}
