package io.github.amqpcontract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** Short ways through a schema. JSON is written with single quotes. */
final class SchemaCalls {
    private SchemaCalls() {}

    static Encoded.Builder message(String json) {
        return Encoded.builder("", "").body(json.replace('\'', '"').getBytes(UTF_8));
    }

    static <T> Result<T, ValidationError> read(Class<T> type, String json) {
        return Schema.of(type).decode(message(json).build());
    }

    static <T> Result<Encoded, ValidationError> write(Class<T> type, T payload) {
        return Schema.of(type).encode(payload, Limits.defaults());
    }

    /** The payload's JSON, having checked that it reads back equal. */
    static <T> String roundTrip(Class<T> type, T payload) {
        return roundTrip(Schema.of(type), payload);
    }

    static <T> String roundTrip(Schema<T> schema, T payload) {
        Encoded encoded = schema.encode(payload, Limits.defaults()).getOrThrow();
        assertThat(schema.decode(encoded).getOrThrow())
                .usingRecursiveComparison()
                .isEqualTo(payload);
        return new String(encoded.body(), UTF_8).replace('"', '\'');
    }

    static List<String> issues(Result<?, ValidationError> result) {
        assertThat(result).isInstanceOf(Result.Err.class);
        return ((Result.Err<?, ValidationError>) result)
                .error().issues().stream().map(Object::toString).toList();
    }

    static String issue(Result<?, ValidationError> result) {
        List<String> issues = issues(result);
        assertThat(issues).hasSize(1);
        return issues.get(0);
    }
}
