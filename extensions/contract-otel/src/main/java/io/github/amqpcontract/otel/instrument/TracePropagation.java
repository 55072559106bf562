package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.worker.telemetry.TraceHeaders;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a context as AMQP headers, and reads it back. */
public final class TracePropagation {
    private final TextMapPropagator propagator;

    /** An SDK that is built by hand has no propagator until it is given one, so W3C's is always there. */
    public TracePropagation(TextMapPropagator configured) {
        this.propagator = TextMapPropagator.composite(W3CTraceContextPropagator.getInstance(), configured);
    }

    public Map<String, String> headers(Context context) {
        Map<String, String> headers = new HashMap<>();
        propagator.inject(context, headers, (unused, name, value) -> headers.put(name, value));
        return Map.copyOf(headers);
    }

    /** The context that a message was created in, with nothing of the current one. */
    Context read(Map<String, @Nullable Object> headers) {
        return propagator.extract(Context.root(), headers, new Getter());
    }

    static SpanContext spanOf(Context context) {
        return Span.fromContext(context).getSpanContext();
    }

    private static final class Getter implements TextMapGetter<Map<String, @Nullable Object>> {
        @Override
        @SuppressWarnings("deprecation") // earlier versions of the API have nothing else
        public Iterable<String> keys(Map<String, @Nullable Object> headers) {
            return headers.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, @Nullable Object> headers, String name) {
            return headers == null ? null : TraceHeaders.text(headers, name);
        }
    }
}
