package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeModel;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** What the tools need of {@code Schema} beyond its public API. */
public final class SchemaInternals {
    /** Implemented in the root package, and installed before the first schema exists. */
    public interface Access {
        Codec<?> codec(Schema<?> schema);
    }

    private static final AtomicReference<Access> ACCESS = new AtomicReference<>();

    private SchemaInternals() {}

    public static void install(Access access) {
        ACCESS.compareAndSet(null, access);
    }

    /** The model that the schema itself reads and writes by; empty if it is not JSON, or has problems. */
    public static Optional<TypeModel> model(Schema<?> schema) {
        return access().codec(schema).model();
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
    @SuppressWarnings("unchecked") // a schema's codec is for the schema's type
    public static <T> Optional<String> keyValue(Schema<T> schema, T payload, String component) {
        return ((Codec<T>) access().codec(schema)).keyValue(payload, component);
    }

    private static Access access() {
        return Objects.requireNonNull(ACCESS.get());
    }
}
