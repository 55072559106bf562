package io.github.amqpcontract.worker.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.client.Sending;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the headers that telemetry adds to a message. */
public final class TraceHeaders {
    private TraceHeaders() {}

    /** Other producers write the names in any letter case, and the values as text or as bytes. */
    public static @Nullable String text(Map<String, @Nullable Object> headers, String name) {
        Object value = headers.get(name);
        for (String other : headers.keySet()) {
            if (value == null && name.equalsIgnoreCase(other)) {
                value = headers.get(other);
            }
        }
        if (value instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        }
        return value instanceof String text ? text : null;
    }

    /** The message with this header, unless that is a component of its payload, and so the user's to set. */
    public static Sending stamped(Sending message, String name, Object value) {
        boolean component = message.route()
                .filter(route -> route.schema().headerNames().contains(name))
                .isPresent();
        return component ? message : message.withHeader(name, value);
    }
}
