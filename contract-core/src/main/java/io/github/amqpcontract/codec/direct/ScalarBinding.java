package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.databind.JsonDeserializer;
import io.github.amqpcontract.codec.json.UtcTimes;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** A value with no parts. The commonest forms are read here, and any other by the general path's reader of its type. */
final class ScalarBinding implements ValueBinding {
    /** A double holds each of these and any whole number up to 2^53 exactly, so dividing the two rounds correctly. */
    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(19).toArray();

    private static final long MAX_EXACT = 1L << 53;

    private final Class<?> type;
    private final JsonDeserializer<?> reader;
    private final Map<String, Object> constants;

    /** @param constants those of an enum, by the text that they are written as */
    ScalarBinding(Class<?> type, JsonDeserializer<?> reader, Map<String, Object> constants) {
        this.type = type;
        this.reader = reader;
        this.constants = constants;
    }

    @Override
    public int parse(JsonScanner json, ParsedBody body) throws IOException {
        return body.add(read(json, body));
    }

    private Object read(JsonScanner json, ParsedBody body) throws IOException {
        Object value;
        if (json.peek() == '"') {
            String text = json.text();
            value = type == String.class ? text : fromText(text);
        } else if (json.isAtNumber()) {
            value = fromNumber(json.number(), json);
        } else {
            boolean flag = json.flag();
            value = type == Boolean.class ? flag : null;
        }
        return value != null ? value : body.readWith(reader, json.lastScalar());
    }

    /** Reads an int or a long without boxing it. */
    long readWhole(JsonScanner json, ParsedBody body) throws IOException {
        if (!json.isAtNumber()) {
            return ((Number) read(json, body)).longValue();
        }
        return isWhole(json.number(), json)
                ? json.unscaled()
                : ((Number) body.readWith(reader, json.lastScalar())).longValue();
    }

    double readDouble(JsonScanner json, ParsedBody body) throws IOException {
        return (Double) read(json, body);
    }

    private boolean isWhole(int scale, JsonScanner json) {
        return scale == 0 && (type == Long.class || json.unscaled() == (int) json.unscaled());
    }

    private @Nullable Object fromNumber(int scale, JsonScanner json) {
        if (scale < 0) {
            return null;
        }
        if (type == BigDecimal.class) {
            return BigDecimal.valueOf(json.unscaled(), scale);
        }
        if (type == Double.class) {
            return Math.abs(json.unscaled()) <= MAX_EXACT
                    ? json.unscaled() / POWERS_OF_TEN[scale]
                    : Double.parseDouble(json.lastScalar());
        }
        if (type == Long.class && isWhole(scale, json)) {
            return json.unscaled();
        }
        return type == Integer.class && isWhole(scale, json) ? Integer.valueOf((int) json.unscaled()) : null;
    }

    private @Nullable Object fromText(String text) {
        if (type == UUID.class) {
            // The JDK also takes forms that are refused here, such as 1-1-1-1-1.
            UUID id = UUID.fromString(text);
            return id.toString().equals(text) ? id : null;
        }
        return type == Instant.class ? UtcTimes.parse(text) : constants.get(text);
    }

    @Override
    public Object build(ParsedBody body, int parsed) {
        return Objects.requireNonNull(body.value(parsed));
    }

    @Override
    public void write(Object value, BodyWriter out) throws IOException {
        if (value instanceof String text) {
            out.json.writeString(text);
        } else if (value.getClass() == BigDecimal.class) {
            out.json.writeNumber((BigDecimal) value);
        } else {
            out.withItsSerializer(value);
        }
    }
}
