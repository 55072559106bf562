package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeModel;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** What the tools need of {@code Schema} beyond its public API. */
public final class SchemaInternals {
    private static final AtomicReference<Function<Schema<?>, Codec<?>>> CODECS = new AtomicReference<>();

    private SchemaInternals() {}

    /** Called by the root package before the first schema exists. */
    public static void install(Function<Schema<?>, Codec<?>> codecs) {
        CODECS.compareAndSet(null, codecs);
    }

    /** The model that the schema itself reads and writes by; empty if it is not JSON, or has problems. */
    public static Optional<TypeModel> model(Schema<?> schema) {
        return codec(schema).model();
    }

    /** The constant that a class gives a property which a message lacks, or else the default that it states. */
    public static Optional<JsonNode> defaultOf(Schema<?> schema, ObjectShape owner, ObjectProperty property) {
        Optional<JsonNode> own =
                property.declared() == null || !property.declared().hasDefault()
                        ? Optional.empty()
                        : DefaultValues.constant(schema.mapper(), owner, property);
        return own.or(() -> Optional.ofNullable(property.statedDefault()).map(JsonNode::deepCopy));
    }

    /** A component of the payload as text, as a routing key would have it. */
    public static <T> Optional<String> keyValue(Schema<T> schema, T payload, String component) {
        return codec(schema).keyValue(payload, component);
    }

    private static Codec<?> codec(Schema<?> schema) {
        return Objects.requireNonNull(CODECS.get()).apply(schema);
    }
}
