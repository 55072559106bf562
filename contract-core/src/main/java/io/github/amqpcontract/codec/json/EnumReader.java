package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.model.JacksonMappings;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an enum as it is written at this property, or in another letter case if only one constant fits. */
final class EnumReader extends DelegatingDeserializer {
    /** Each map holds only what means one constant. */
    private record Spellings(
            Map<String, Object> texts,
            Map<String, Object> numbers,
            Map<String, Object> lowerCase,
            Set<String> aliases,
            @Nullable Object fallback,
            String all) {}

    private final JavaType type;
    private final transient ReadingSetup setup;
    private final transient @Nullable BeanProperty property;

    /** Made on first use. A race at worst makes it twice. */
    private transient volatile @Nullable Spellings spellings;

    EnumReader(JsonDeserializer<?> jacksons, JavaType type, ReadingSetup setup, @Nullable BeanProperty property) {
        super(jacksons);
        this.type = type;
        this.setup = setup;
        this.property = property;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new EnumReader(jacksons, type, setup, property);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty at)
            throws JsonMappingException {
        return new EnumReader(super.createContextual(context, at).getDelegatee(), type, setup, at);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        Spellings known = spellings;
        if (known == null) {
            known = spellings();
            spellings = known;
        }
        boolean text = json.hasToken(JsonToken.VALUE_STRING);
        Object constant = text
                ? known.texts().get(json.getText())
                : json.hasToken(JsonToken.VALUE_NUMBER_INT) ? known.numbers().get(json.getText()) : null;
        if (constant == null && text && !known.aliases().contains(json.getText())) {
            constant = known.lowerCase().get(json.getText().toLowerCase(Locale.ROOT));
        }
        if (constant == null
                && json.hasToken(JsonToken.VALUE_NUMBER_INT)
                && !known.numbers().isEmpty()) {
            // Jackson has the default constant only for unknown text.
            constant = known.fallback();
        }
        try {
            return constant != null ? constant : super.deserialize(json, context);
        } catch (MismatchedInputException e) {
            throw new InvalidPayloadException("", "must be one of " + known.all());
        }
    }

    private Spellings spellings() {
        JacksonMappings mappings = setup.mappings();
        Map<Object, JsonNode> written = new HashMap<>();
        for (Object constant : type.getRawClass().getEnumConstants()) {
            written.put(constant, mappings.write(constant, type, property));
        }
        Set<String> aliases = Stream.of(type.getRawClass().getFields())
                .map(field -> field.getAnnotation(JsonAlias.class))
                .filter(Objects::nonNull)
                .flatMap(alias -> Stream.of(alias.value()))
                .collect(Collectors.toSet());
        return new Spellings(
                unique(written, JsonNode::isTextual, text -> text),
                unique(written, JsonNode::isIntegralNumber, text -> text),
                unique(written, JsonNode::isTextual, text -> text.toLowerCase(Locale.ROOT)),
                aliases,
                mappings.defaultConstant(type, property),
                IssueText.shorten(
                        written.values().stream().map(JsonNode::asText).sorted().collect(Collectors.joining(", ")),
                        160));
    }

    private static Map<String, Object> unique(
            Map<Object, JsonNode> written, Predicate<JsonNode> kind, UnaryOperator<String> spell) {
        Map<String, Object> constants = new HashMap<>();
        Set<String> shared = new HashSet<>();
        written.forEach((constant, json) -> {
            if (kind.test(json) && constants.put(spell.apply(json.asText()), constant) != null) {
                shared.add(spell.apply(json.asText()));
            }
        });
        constants.keySet().removeAll(shared);
        return constants;
    }
}
