package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number, a boolean, an enum or an array of primitives as Jackson does, and words a failure from the token that
 * it met. Jackson's own wording changes between versions.
 */
final class StrictValueReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    private final Class<?> type;

    private StrictValueReader(JsonDeserializer<?> jacksons, Class<?> type) {
        super(jacksons);
        this.type = type;
    }

    static JsonDeserializer<?> around(JsonDeserializer<?> reader, Class<?> type) {
        Class<?> single = type.isArray() ? type.getComponentType() : type;
        boolean covered =
                single.isPrimitive() || (!type.isArray() && (type.isEnum() || JavaTypes.isNumberOrBoolean(type)));
        return covered && StrictScalarReader.isJacksons(reader) ? new StrictValueReader(reader, type) : reader;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new StrictValueReader(jacksons, type);
    }

    @Override
    public Object getNullValue(DeserializationContext context) throws JsonMappingException {
        if (type.isPrimitive()) {
            throw new InvalidPayloadException("", PayloadValidator.REQUIRED);
        }
        return super.getNullValue(context);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        try {
            return super.deserialize(json, context);
        } catch (NumberFormatException e) {
            throw new InvalidPayloadException("", ValueShape.Leaf.HUGE);
        } catch (MismatchedInputException e) {
            JsonIssues.rethrowOutOfMemory(e);
            InvalidPayloadException invalid = new InvalidPayloadException(
                    "", explain(json.currentToken(), e.getPath().isEmpty() ? type : element(), context));
            e.getPath().forEach(invalid::prependPath);
            throw invalid;
        }
    }

    private Class<?> element() {
        return type.isArray() ? type.getComponentType() : type;
    }

    private static String explain(@Nullable JsonToken met, Class<?> wanted, DeserializationContext context) {
        if (met == JsonToken.VALUE_NULL) {
            return PayloadValidator.REQUIRED;
        }
        if (wanted.isEnum() && met == JsonToken.VALUE_STRING) {
            ObjectMapper mapper = (ObjectMapper) context.getParser().getCodec();
            String names = Arrays.stream(wanted.getEnumConstants())
                    .map(constant -> mapper.<JsonNode>valueToTree(constant).asText())
                    .sorted()
                    .collect(Collectors.joining(", "));
            return "must be one of " + JsonIssues.shorten(names, 160);
        }
        String expected = JsonIssues.expected(wanted);
        if (met == JsonToken.VALUE_NUMBER_FLOAT && expected.contains("whole number")) {
            return expected + ", with no decimal point or exponent";
        }
        return met == JsonToken.VALUE_STRING && !wanted.isArray() && JavaTypes.isNumberOrBoolean(wanted)
                ? expected + ", not text"
                : expected;
    }
}
