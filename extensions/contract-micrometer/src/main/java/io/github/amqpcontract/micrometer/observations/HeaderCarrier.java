package io.github.amqpcontract.micrometer.observations;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets a tracer's propagators read and write AMQP headers. */
final class HeaderCarrier {
    /** W3C's header and B3's two, which are the formats that Spring Boot offers. */
    private static final List<String> TRACE_HEADERS = List.of("traceparent", "b3", "X-B3-TraceId");

    private HeaderCarrier() {}

    /** For a span whose parent is in these headers. */
    static ReceiverContext<Map<String, @Nullable Object>> readFrom(Map<String, @Nullable Object> headers, Kind kind) {
        var context = new ReceiverContext<Map<String, @Nullable Object>>(HeaderCarrier::text, kind);
        context.setCarrier(headers);
        context.setRemoteServiceName("RabbitMQ");
        return context;
    }

    /** For a child of the current span, whose context goes into these headers when it starts. */
    static SenderContext<Map<String, String>> writeTo(Map<String, String> headers, Kind kind) {
        var context = new SenderContext<Map<String, String>>((unused, name, value) -> headers.put(name, value), kind);
        context.setCarrier(headers);
        context.setRemoteServiceName("RabbitMQ");
        return context;
    }

    static boolean hasTrace(Map<String, @Nullable Object> headers) {
        return !headers.isEmpty() && TRACE_HEADERS.stream().anyMatch(name -> text(headers, name) != null);
    }

    /** Other producers write the names in any letter case, and the values as text or as bytes. */
    private static @Nullable String text(Map<String, @Nullable Object> headers, String name) {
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
}
