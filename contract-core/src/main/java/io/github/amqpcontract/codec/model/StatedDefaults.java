package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code @JsonProperty(defaultValue = ...)} means, for the reader and for the exported schema alike. */
public final class StatedDefaults {
    private StatedDefaults() {}

    /** The text itself for a property that is written as text, and else the JSON that it spells. Null if there is none. */
    public static @Nullable JsonNode of(
            JacksonMappings mappings, BeanProperty property, @Nullable JavaProperty declared) {
        String text = Stream.of(
                        property.getAnnotation(JsonProperty.class),
                        declared == null ? null : declared.annotation(JsonProperty.class))
                .filter(Objects::nonNull)
                .map(JsonProperty::defaultValue)
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse(null);
        if (text == null) {
            return null;
        }
        ValueClass unboxed = declared == null ? null : mappings.unboxedIn(declared);
        JavaType type = unboxed == null ? property.getType() : mappings.mapper().constructType(unboxed.type());
        if (isText(mappings, type, property)) {
            return TextNode.valueOf(text);
        }
        try {
            JsonNode json = new ObjectMapper()
                    .enable(
                            DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                            DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false)
                    .readTree(text);
            return json.isMissingNode() ? TextNode.valueOf(text) : json;
        } catch (JsonProcessingException notJson) {
            return TextNode.valueOf(text);
        }
    }

    private static boolean isText(JacksonMappings mappings, JavaType type, BeanProperty property) {
        WireForms forms = new WireForms(mappings);
        WireForm form = forms.ofProperty(type, property);
        if (form == null) {
            JavaType content = mappings.travelsAs(type.isReferenceType() ? type.getReferencedType() : type);
            AnnotatedMember jsonValue = content.isEnumType() ? null : mappings.jsonValue(content);
            if (jsonValue != null) {
                return isText(mappings, jsonValue.getType(), property);
            }
            form = forms.ofType(content, property);
        }
        return form != null && form.type().equals("string");
    }

    /** Reads the default of a field as a message that lacks the field would, and throws what that would. */
    public static void read(JacksonMappings mappings, ObjectShape owner, ObjectProperty field) throws IOException {
        SettableBeanProperty property = mappings.deserializer(owner.type()) instanceof BeanDeserializerBase bean
                ? bean.findProperty(field.wireName())
                : null;
        JsonNode stated = field.statedDefault();
        if (property != null && stated != null) {
            try (JsonParser json = stated.traverse(mappings.mapper())) {
                json.nextToken();
                property.deserialize(json, mappings.context(json));
            }
        }
    }
}
