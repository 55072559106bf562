package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.model.WireForm;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds to a schema where the reader takes more, or less, than the schema itself says. Comparisons go by these keywords. */
final class ReadingKeywords {
    private static final Map<Class<?>, String> READ_FROM_TEXT = Map.of(
            Byte.class, "int8",
            Short.class, "int16",
            Integer.class, "int32",
            Long.class, "int64",
            BigInteger.class, "integer",
            Float.class, "float",
            Double.class, "double",
            BigDecimal.class, "decimal",
            Boolean.class, "boolean");

    private ReadingKeywords() {}

    static void ofField(ObjectShape owner, ObjectProperty property, boolean lenient, ObjectNode field) {
        JavaProperty declared = property.declared();
        if (declared == null) {
            return;
        }
        JsonAlias aliases = declared.annotation(JsonAlias.class);
        if (aliases != null) {
            Stream.of(aliases.value())
                    .forEach(alias ->
                            field.withArrayProperty(JsonSchemas.ALIASES).add(alias));
        }
        Set<String> spellings = Stream.concat(
                        Stream.of(property.wireName()), aliases == null ? Stream.empty() : Stream.of(aliases.value()))
                .map(FieldSpellings::fold)
                .collect(Collectors.toSet());
        if (JavaClass.of(owner.rawClass()).properties().stream()
                .filter(other -> owner.body().stream().noneMatch(sent -> other.equals(sent.declared())))
                .anyMatch(other -> spellings.contains(FieldSpellings.fold(other.name())))) {
            field.put(JsonSchemas.EXACT_NAME, true);
        }
        JavaType type = property.value().type();
        boolean readAsEmpty = lenient
                && property.value().form() == null
                && (type.isCollectionLikeType() || type.isMapLikeType())
                && Stream.of("minItems", "minProperties", JsonSchemas.CONSTRAINTS)
                        .noneMatch(field::has);
        if (property.required() && !field.has("default") && (declared.hasDefault() || readAsEmpty)) {
            field.put(JsonSchemas.FILLED_IN, true);
        }
        if (!property.required()
                && declared.hasDefault()
                && !property.value().mayBeAbsent()
                && !mayBeLeftOut(owner, declared)) {
            field.put(JsonSchemas.ALWAYS_SENT, true);
        }
    }

    private static boolean mayBeLeftOut(ObjectShape owner, JavaProperty declared) {
        return Stream.of(
                        declared.annotation(JsonInclude.class), owner.rawClass().getAnnotation(JsonInclude.class))
                .filter(Objects::nonNull)
                .map(JsonInclude::value)
                .anyMatch(
                        Set.of(
                                JsonInclude.Include.NON_DEFAULT,
                                JsonInclude.Include.NON_EMPTY,
                                JsonInclude.Include.CUSTOM)::contains);
    }

    /** Once a field is unwrapped into another object, it is sent only if its own object is, and has only its new name. */
    static ObjectNode hoisted(ObjectNode field) {
        return field.remove(List.of(JsonSchemas.ALIASES, JsonSchemas.ALWAYS_SENT));
    }

    static ObjectNode ofScalar(TypeUse use, WireForm form, ObjectNode schema) {
        Class<?> type = JavaTypes.boxed(use.type().getRawClass());
        if (!form.constants().isEmpty()) {
            return withAliases(type, form, schema);
        }
        if (!form.format().isEmpty() || use.shape() instanceof ValueShape.FreeForm) {
            return schema;
        }
        if (form.type().equals("string") && READ_FROM_TEXT.containsKey(type)) {
            return schema.put(JsonSchemas.READ_AS, READ_FROM_TEXT.get(type));
        }
        return type.getPackageName().startsWith("java.") ? schema : schema.put(JsonSchemas.READ_AS, JsonSchemas.CUSTOM);
    }

    private static ObjectNode withAliases(Class<?> type, WireForm form, ObjectNode schema) {
        Object[] constants = type.getEnumConstants();
        if (constants == null
                || constants.length != form.constants().size()
                || !form.type().equals("string")) {
            return schema;
        }
        List<String> names = Stream.of(constants)
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        Map<String, JsonNode> aliases = new TreeMap<>();
        for (Field field : type.getFields()) {
            JsonAlias alias = field.getAnnotation(JsonAlias.class);
            if (alias != null && field.isEnumConstant()) {
                JsonNode written = form.constants().get(names.indexOf(field.getName()));
                Stream.of(alias.value()).forEach(text -> aliases.put(text, written));
            }
        }
        if (!aliases.isEmpty()) {
            schema.putObject(JsonSchemas.ENUM_ALIASES).setAll(aliases);
        }
        return schema;
    }
}
