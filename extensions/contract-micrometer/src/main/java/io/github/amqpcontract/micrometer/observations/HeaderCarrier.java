package io.github.amqpcontract.micrometer.observations;

import io.github.amqpcontract.worker.telemetry.TraceHeaders;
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
        var context = new ReceiverContext<Map<String, @Nullable Object>>(TraceHeaders::text, kind);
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
        return !headers.isEmpty() && TRACE_HEADERS.stream().anyMatch(name -> TraceHeaders.text(headers, name) != null);
    }
}
