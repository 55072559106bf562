package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.codec.model.TypeModel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@code Schema}: it encodes, decodes and validates one type. Immutable and thread-safe. */
public interface Codec<T> {
    /** Why the type cannot be a schema; empty if it can. */
    List<String> problems();

    /** What may go wrong with a type that has no problems. */
    default List<String> warnings() {
        return List.of();
    }

    Result<Encoded, ValidationError> encode(@Nullable Object payload, Limits limits);

    /** Throws only an {@link OutOfMemoryError}, which is our shortage and never the message's fault. */
    Result<T, ValidationError> decode(Encoded message, Limits limits);

    /** Empty unless it is a usable JSON codec. */
    default Optional<TypeModel> model() {
        return Optional.empty();
    }

    default ObjectMapper mapper() {
        return new ObjectMapper();
    }

    default Set<String> headerNames() {
        return Set.of();
    }

    default Optional<String> messageId(@Nullable Object payload) {
        return Optional.empty();
    }

    /** Why this component cannot fill a placeholder of a routing key. */
    default Optional<String> keyProblem(String component) {
        return Optional.empty();
    }

    default Optional<String> keyValue(@Nullable Object payload, String component) {
        return Optional.empty();
    }
}
