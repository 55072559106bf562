package io.github.amqpcontract;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.codec.Codec;
import io.github.amqpcontract.codec.Codecs;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way to write payloads as bytes, for {@link Schema#from}. The library does the rest: compression, limits and the
 * content type. Immutable. Its functions are called from many threads.
 *
 * <p>Two formats are equal if their type, content type and description are.
 *
 * @param <T> the payload
 */
public final class Format<T> {
    /** Writes a payload. What it throws makes the publish an Err, with the exception's message as the reason. */
    @FunctionalInterface
    public interface Encoder<T> {
        byte[] encode(T payload, Limits limits) throws Exception;
    }

    /**
     * Reads a message whose body is inflated already, and within the limit. What it throws makes the message invalid,
     * with the exception's message as the reason.
     */
    @FunctionalInterface
    public interface Decoder<T> {
        T decode(Encoded message, Limits limits) throws Exception;
    }

    private record Description(String schemaFormat, JsonNode schema) {}

    private final Class<T> type;
    private final String contentType;
    private final Encoder<T> encoder;
    private final Decoder<T> decoder;
    private final Map<String, Function<? super T, String>> keyParts;
    private final @Nullable Description description;

    private Format(
            Class<T> type,
            String contentType,
            Encoder<T> encoder,
            Decoder<T> decoder,
            Map<String, Function<? super T, String>> keyParts,
            @Nullable Description description) {
        this.type = type;
        this.contentType = contentType;
        this.encoder = encoder;
        this.decoder = decoder;
        this.keyParts = keyParts;
        this.description = description;
    }

    /** A format that sends this content type. A null here is reported by the check of a contract that uses it. */
    public static <T> Format<T> of(Class<T> type, String contentType, Encoder<T> encoder, Decoder<T> decoder) {
        return new Format<>(type, contentType, encoder, decoder, Map.of(), null);
    }

    /**
     * Says what AsyncAPI shows for the payload.
     *
     * @param schemaFormat AsyncAPI's name for the language of the schema, such as {@code application/schema+json;version=draft-07}
     * @param schema the schema: a tree, or a text node for a language that is not JSON
     */
    public Format<T> describedAs(String schemaFormat, JsonNode schema) {
        Description given =
                schemaFormat == null || schema == null ? null : new Description(schemaFormat, schema.deepCopy());
        return new Format<>(type, contentType, encoder, decoder, keyParts, given);
    }

    /** Lets a routing key have the placeholder {@code {name}}, which this function fills. */
    public Format<T> keyPart(String name, Function<? super T, String> value) {
        Map<String, Function<? super T, String>> more = new LinkedHashMap<>(keyParts);
        more.put(name, value);
        return new Format<>(type, contentType, encoder, decoder, Collections.unmodifiableMap(more), description);
    }

    public Class<T> type() {
        return type;
    }

    public String contentType() {
        return contentType;
    }

    /** The language of {@link #schema()}; empty unless {@link #describedAs} gave one. */
    public Optional<String> schemaFormat() {
        return Optional.ofNullable(description).map(Description::schemaFormat);
    }

    /** A copy of the schema that {@link #describedAs} gave. */
    public Optional<JsonNode> schema() {
        return Optional.ofNullable(description).map(given -> given.schema().deepCopy());
    }

    Codec<T> codec() {
        return Codecs.format(type, contentType, encoder, decoder, keyParts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Format<?> that
                && Objects.equals(type, that.type)
                && Objects.equals(contentType, that.contentType)
                && Objects.equals(description, that.description);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, contentType);
    }

    @Override
    public String toString() {
        return "Format[" + contentType + "]";
    }
}
